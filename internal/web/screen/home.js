// The first screen: the modes to queue for, and the ways into a room.

import { h } from '../ui/dom.js';
import { canQueue, queueStatus } from './queue.js';
import { avatar, badge, button, empty, field, form, modeName, select } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function home(app) {
  const { modes, queued, match, retrying } = app.state;
  const busy = Boolean(queued || match || retrying);
  return h('div.stack', {},
    h('h1', { tabindex: -1 }, 'Ready to play?'),
    queueStatus(app),
    !queued && !retrying && modes.length > 0 && h('div.modes', {}, modes.map((mode) => modeCard(app, mode))),
    h('div.columns', {},
      browser(app, busy),
      h('div.stack', {}, friends(app, busy), byProperties(app, busy))));
}

/**
 * @param {App} app
 * @param {import('/client/index.js').Mode} mode
 */
function modeCard(app, { id, teams, teamSize, sides }) {
  const name = modeName(app.state, id);
  const side = () => Array.from({ length: Math.min(teamSize, 5) }, () => h('i'));
  const ofSides = sides?.map(({ name, size, count }) => `${count * size} ${name}`).join(' against ');
  const ofTeams = teams === 2 ? `${teamSize} against ${teamSize}` : teams === 1 ? `${teamSize} together` : `${teams} teams of ${teamSize}`;
  return h('section.mode', { key: id },
    h('div.lineup', { 'aria-hidden': 'true' }, side(), teams > 1 && [h('b', {}, 'VS'), ...side()]),
    h('div', {}, h('h3', {}, name), h('p', {}, ofSides ?? ofTeams)),
    button('Find match', () => app.attempt(app.client.joinQueue(id)), { class: 'primary', 'aria-label': `Find match: ${name}`, disabled: !canQueue(app) }));
}

/**
 * @param {App} app
 * @param {boolean} busy
 */
function browser(app, busy) {
  const { client, filter, state } = app;
  const rooms = state.rooms.filter((room) => room.name.toLowerCase().includes(filter.text.trim().toLowerCase()));
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => app.set({ filter: { ...filter, text: target.value } });
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => {
    app.set({ filter: { ...filter, mode: target.value } });
    app.attempt(client.watchRooms({ mode: target.value }));
  };
  // The list comes fullest first. The page cannot ask for a password.
  const best = rooms.find((room) => !room.hasPassword);
  const quickJoin = () => app.attempt(best ? client.joinRoom(best.id) : client.createRoom({ name: `${app.name}'s room`, mode: filter.mode }));
  return h('section.panel.stack', {},
    h('h2', {}, 'Open rooms'),
    h('div.row.filters', {},
      h('input', { type: 'search', placeholder: 'Search by name', 'aria-label': 'Search rooms by name', value: filter.text, oninput }),
      h('select', { 'aria-label': 'Filter rooms by mode', onchange },
        ['', ...state.modes.map((mode) => mode.id)].map((id) => h('option', { key: id, value: id, selected: id === filter.mode }, modeName(state, id) || 'All modes'))),
      button('Quick join', quickJoin, { disabled: busy })),
    rooms.length > 0
      ? h('ul.list.rooms', {}, rooms.map((room) => listedRoom(app, room, busy)))
      : empty(filter.text || filter.mode ? 'No room fits' : 'No open rooms', 'Quick join opens one for others to find.'));
}

/**
 * @param {App} app
 * @param {import('/client/index.js').ListedRoom} room
 * @param {boolean} busy
 */
function listedRoom(app, room, busy) {
  const seats = Array.from({ length: room.maxPlayers <= 12 ? room.maxPlayers : 0 }, (_, i) => h('i', { key: i, class: i < room.players && 'taken' }));
  return h('li', { key: room.id },
    avatar(room.name),
    h('div.grow', {}, h('strong', {}, h('bdi', {}, room.name)), h('small', {}, `${modeName(app.state, room.mode) || 'Custom'} · ${room.players} of ${room.maxPlayers} players`)),
    room.playing && badge('In game', 'gold'),
    room.hasPassword && badge('Password'),
    h('span.seats', { 'aria-hidden': 'true' }, seats),
    button('Join', () => app.attempt(app.client.joinRoom(room.id)), { 'aria-label': `Join ${room.name}`, disabled: busy || room.hasPassword }));
}

/**
 * @param {App} app
 * @param {boolean} busy
 */
function friends(app, busy) {
  return h('section.panel.stack', {},
    h('h2', {}, 'Play with friends'),
    form('row fields', ({ code }) => app.attempt(app.client.joinRoomByCode(code)),
      field('Room code', { name: 'code', required: true, placeholder: 'K7M2QX', autocapitalize: 'characters', spellcheck: 'false' }),
      h('button', { disabled: busy }, 'Join by code')),
    button('Create a room', () => app.set({ dialog: 'create' }), { class: 'primary', disabled: busy }));
}

/**
 * Joins a room that is offered with like properties, or offers one.
 * @param {App} app
 * @param {boolean} busy
 */
function byProperties(app, busy) {
  const profiles = app.settings.profiles ?? {};
  const profile = app.profile || Object.keys(profiles)[0];
  if (!profile) return null;
  /** @param {Record<string, string>} values */
  const find = (values) => {
    const props = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
    app.attempt(app.client.findRoom({ profiles: [profile], props, create: { name: `${app.name}'s room` } }));
  };
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => app.set({ profile: target.value });
  return h('section.panel.stack', {},
    h('h2', {}, 'Find players like you'),
    form('row fields', find,
      select('Match by', Object.keys(profiles).map((name) => [name, name]), profile, { onchange }),
      Object.keys(profiles[profile]).map((name) => field(`Your ${name}`, { name, type: 'number', min: 0, value: 1, required: true })),
      h('button', { disabled: busy }, 'Find a room')));
}
