// Waiting for a match, and being locked out.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { clock, list, number, t } from './texts.js';
import { modeName, secondsUntil } from './widgets.js';

/** A rating window so wide that its figure says nothing. */
const ANY_RATING = 10000;

/** @param {import('./app.js').App} app */
export function queueStatus(app) {
  const { client, state: { queued, retrying, lockedUntil } } = app;
  const locked = secondsUntil(lockedUntil, client);
  if (locked > 0) return h('p.banner.bad.lockout', { role: 'timer' }, t('queue.locked', { time: clock(locked * 1000) }));
  if (!queued && !retrying) return null;
  const modes = queued ? queued.modes ?? [queued.mode] : [];
  const mount = (/** @type {Element} */ element) => element.scrollIntoView({ block: 'nearest' });
  return h('section.panel.row.queue', { mount },
    h('div.row', {},
      h('span.radar'),
      h('div', { role: 'status' }, h('h2', {}, t(queued ? 'queue.finding' : 'queue.retrying')), h('h3', {}, list(modes.map((id) => modeName(app.state, id)))))),
    queued && h('dl.row', {},
      figure(t('queue.elapsed'), clock(client.now() - queued.since)),
      figure(t('queue.estimate'), queued.estimateMs ? clock(Math.max(queued.estimateMs, 1000)) : '–'),
      figure(t('queue.waiting'), number(queued.waiting)),
      figure(t('queue.range'), queued.window < ANY_RATING ? `±${number(queued.window)}` : t('common.any'))),
    button(t('queue.leave'), () => app.attempt(client.leaveQueue())));
}

/**
 * @param {string} title
 * @param {string} value
 */
const figure = (title, value) => h('div.stat', { key: title }, h('dt', {}, title), h('dd', {}, value));
