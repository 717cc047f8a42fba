// The server finder: the dialog for a room's criteria, and the progress as they are relaxed one by one.

import { button, checkbox, field } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { clock, firstKey, label, t } from './texts.js';
import { badge, commaList, formDialog, joined } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function criteriaDialog(app) {
  const { client } = app;
  const criteria = app.state.room?.criteria ?? { emptyOnly: true, officialOnly: true };
  /** @param {Record<string, string>} values */
  const search = async ({ regions, tags, keyword, emptyOnly, officialOnly, choose }) => {
    await client.updateRoom({
      criteria: { regions: commaList(regions), tags: commaList(tags), keyword, emptyOnly: Boolean(emptyOnly), officialOnly: Boolean(officialOnly), autoAssign: !choose },
    });
    await client.startSearch();
  };
  return formDialog(app, t('finder.title'), t('finder.search'), (values) => app.submit(search(values)),
    h('p.muted', {}, t('finder.advice')),
    h('div.row', {},
      field(t('finder.regions'), { name: 'regions', value: criteria.regions?.join(', '), placeholder: t('common.any') }),
      field(t('finder.tags'), { name: 'tags', value: criteria.tags?.join(', '), placeholder: t('common.any') }),
      field(t('finder.keyword'), { name: 'keyword', value: criteria.keyword })),
    h('div', {},
      checkbox(t('finder.emptyOnly'), 'emptyOnly', criteria.emptyOnly),
      checkbox(t('finder.officialOnly'), 'officialOnly', criteria.officialOnly),
      checkbox(t('finder.choose'), 'choose', criteria.autoAssign === false)));
}

/**
 * @param {App} app
 * @param {import('/client/index.js').Search} search
 */
export function finder(app, search) {
  const { client, state } = app;
  const hosting = state.room?.host === state.playerId;
  const passes = [t('finder.allWishes'), ...search.relaxed.map((name) => t(firstKey(`finder.relaxed.${name}`, 'finder.relaxed.other')))];
  const servers = search.server ? [search.server] : search.candidates;
  return h('section.panel.stack.finder', {},
    h('div.row', {},
      h('h2.grow', { tabindex: -1, 'aria-live': 'polite' }, t(`finder.status.${search.status}`)),
      search.status === 'searching' && h('span.spinner'),
      search.reservedUntil !== undefined && badge(t('finder.held', { time: clock(search.reservedUntil - client.now()) }), 'gold')),
    h('ol.passes', {}, passes.map((text, i) => {
      const found = i === passes.length - 1 && servers.length > 0;
      return h('li', { key: i },
        badge(t('finder.pass', { number: i + 1 }), found ? 'good' : undefined),
        h('span.grow', {}, text),
        h('small', {}, found ? t('finder.found', { count: search.candidates.length || 1 }) : t('finder.none')));
    })),
    servers.length > 0 && h('ul.list', {}, servers.map((server) => listedServer(app, server, hosting && search.status === 'choosing'))),
    hosting && h('div.actions', {},
      search.server && button(t('finder.play'), () => app.attempt(client.startRoom()), { class: 'primary' }),
      button(t('finder.cancel'), () => app.attempt(client.cancelSearch()))));
}

/**
 * @param {App} app
 * @param {import('/client/index.js').Server} server
 * @param {boolean} choosing
 */
function listedServer(app, server, choosing) {
  const name = server.name || server.id;
  const about = [label(server.region), server.map, t('rooms.players', { players: server.players, seats: server.maxPlayers }), ...server.tags];
  return h('li', { key: server.id },
    h('div.grow', {}, h('strong', {}, h('bdi', {}, name)), h('small', {}, joined(about))),
    server.official && badge(t('finder.official')),
    choosing && button(t('finder.pick'), () => app.attempt(app.client.pickServer(server.id)), { 'aria-label': t('finder.pickNamed', { name }) }));
}
