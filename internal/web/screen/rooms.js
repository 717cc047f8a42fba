// The list of open rooms, with its filters and quick join.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { askPassword, joinRoom } from './join.js';
import { settings } from './settings.js';
import { t } from './texts.js';
import { avatar, badge, empty, joined, modeName, panel } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function openRooms(app) {
  const { client, filter, state } = app;
  const rooms = state.rooms.filter((room) => room.name.toLowerCase().includes(filter.text.trim().toLowerCase()));
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => app.set({ filter: { ...filter, text: target.value } });
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => {
    app.set({ filter: { ...filter, mode: target.value } });
    app.attempt(client.watchRooms({ mode: target.value }));
  };
  // The list comes fullest first.
  const best = rooms.find((room) => !room.hasPassword && room.maxPlayers - room.players >= (state.party?.members.length ?? 1));
  const quickJoin = () => (best
    ? joinRoom(app, { roomId: best.id })
    : app.attempt(client.createRoom({ name: t('rooms.defaultName', { name: app.identity.name }), mode: filter.mode })));
  return panel('open-rooms', t('rooms.title'),
    h('div.row.filters', {},
      h('input', { type: 'search', name: 'search', placeholder: t('rooms.search'), 'aria-label': t('rooms.search'), value: filter.text, oninput }),
      state.modes.length > 0 && h('select', { name: 'filter', 'aria-label': t('rooms.filter'), onchange },
        ['', ...state.modes.map((mode) => mode.id)].map((id) => h('option', { key: id, value: id, selected: id === filter.mode }, id ? modeName(state, id) : t('rooms.allModes')))),
      button(t('rooms.quickJoin'), quickJoin, { disabled: app.busy })),
    rooms.length > 0
      ? h('ul.list.rooms', {}, rooms.map((room) => listedRoom(app, room)))
      : empty(t(filter.text || filter.mode ? 'rooms.noneFits' : 'rooms.none'), t('rooms.noneAdvice')));
}

/**
 * @param {App} app
 * @param {import('/client/index.js').ListedRoom} room
 */
function listedRoom(app, room) {
  const { id, name, players, maxPlayers } = room;
  const enter = (/** @type {{spectate?: boolean}} */ how) => () => (room.hasPassword ? askPassword : joinRoom)(app, { roomId: id, ...how });
  return h('li', { key: id },
    avatar(name),
    h('div.grow', {},
      h('strong.name', { title: name }, h('bdi', {}, name)),
      h('div.row.facts', {},
        h('small', {}, joined([modeName(app.state, room.mode), t('rooms.players', { players, seats: maxPlayers })])),
        room.playing && badge(t('rooms.playing'), 'gold'),
        room.hasPassword && badge(t('rooms.password')))),
    settings.maxSpectators > 0 && button(t('rooms.watch'), enter({ spectate: true }), { class: 'quiet wide-only', 'aria-label': t('rooms.watchNamed', { name }), disabled: app.busy }),
    button(t('rooms.join'), enter({}), { 'aria-label': t('rooms.joinNamed', { name }), disabled: app.busy }));
}
