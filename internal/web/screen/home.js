// The first page: the modes to queue for, and the ways into a room.

import { button, field, form, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { joinRoom } from './join.js';
import { modeCards } from './modes.js';
import { openRooms } from './rooms.js';
import { settings, shows } from './settings.js';
import { createDialog } from './setup.js';
import { label, t } from './texts.js';
import { CODE_FIELD, heading, panel } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function home(app) {
  const { modes, queued, retrying } = app.state;
  return [
    heading(t('home.title')),
    !queued && !retrying && modes.length > 0 && modeCards(app),
    shows('rooms') && openRooms(app),
    shows('rooms') && h('div.pair', {}, customGames(app), byProperties(app)),
  ];
}

/** @param {App} app */
function customGames(app) {
  /** @param {{target: HTMLButtonElement}} event */
  const watch = ({ target }) => {
    const code = target.form?.elements.namedItem('code');
    if (code instanceof HTMLInputElement && code.reportValidity()) joinRoom(app, { code: code.value, spectate: true });
  };
  return panel('custom', t('rooms.yours'),
    form('row fields', ({ code }) => joinRoom(app, { code }),
      field(t('rooms.code'), { ...CODE_FIELD, name: 'code' }),
      h('button', { disabled: app.busy, 'aria-label': t('rooms.joinByCode') }, t('rooms.join')),
      settings.maxSpectators > 0 && h('button.quiet', { type: 'button', onclick: watch, disabled: app.busy, 'aria-label': t('rooms.watchByCode') }, t('rooms.watch'))),
    button(t('rooms.create'), () => app.show(createDialog), { disabled: app.busy }));
}

/**
 * Joins a room that is offered with like properties, or offers one.
 * @param {App} app
 */
function byProperties(app) {
  const profiles = settings.profiles ?? {};
  const profile = app.profile in profiles ? app.profile : Object.keys(profiles)[0];
  if (!profile) return null;
  /** @param {Record<string, string>} values */
  const find = (values) => {
    const props = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
    app.attempt(app.client.findRoom({ profiles: [profile], props, create: { name: t('rooms.defaultName', { name: app.identity.name }) } }));
  };
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => app.set({ profile: target.value });
  return panel('alike', t('rooms.alike'), form('stack', find,
    h('div.row.fields', {},
      select(t('rooms.profile'), Object.keys(profiles).map((name) => [name, label(name)]), profile, { onchange }),
      Object.keys(profiles[profile]).map((name) => field(label(name), { name, type: 'number', min: 0, value: 1, required: true }))),
    h('button', { disabled: app.busy }, t('rooms.find'))));
}
