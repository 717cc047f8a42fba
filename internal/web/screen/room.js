// A room: its code, its seats, and what its members can start.

import { button, dialog } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { criteriaDialog, finder } from './finder.js';
import { canQueue, fits, hasChoices, openChoices, search } from './search.js';
import { seats } from './seats.js';
import { shows } from './settings.js';
import { settingsDialog } from './setup.js';
import { t } from './texts.js';
import { heading, joined, modeName, shareCode } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('/client/index.js').Room} Room */

/**
 * @param {App} app
 * @param {Room} current
 */
export function room(app, current) {
  const { client, state } = app;
  const facts = [
    t(current.private ? 'room.private' : 'room.public'), current.hasPassword && t('rooms.password'), !current.open && t('room.locked'),
    modeName(state, current.mode), current.settings?.map,
  ];
  const players = current.members.filter((member) => !member.spectator).length;
  return [
    h('div.row.spread', {}, h('div', {}, h('p.eyebrow', {}, joined(facts)), heading(current.name)), shareCode(app, t('rooms.code'), 'join', current.code)),
    state.search && finder(app, state.search),
    h('section.panel.stack.members', {},
      h('div.row', {},
        h('h2.grow', { tabindex: -1 }, t('room.players', { players, seats: current.maxPlayers })),
        current.host === state.playerId && button(t('room.settings'), () => app.show(settingsDialog), { class: 'small', disabled: current.stage !== 'lobby' }),
        button(t('room.leave'), () => app.attempt(client.leaveRoom()), { class: 'small' })),
      seats(app, current),
      actions(app, current)),
  ];
}

/**
 * @param {App} app
 * @param {Room} current
 */
function actions(app, current) {
  const { client, state } = app;
  if (current.stage === 'playing') return h('p.muted', {}, t('room.playing'));
  if (current.stage !== 'lobby') return null;
  const me = current.members.find((member) => member.id === state.playerId);
  const allReady = current.members.every((member) => member.ready || member.spectator);
  const hosting = current.host === state.playerId;
  const modes = queueable(app, current).filter((id) => hosting || hasChoices([id]));
  const pickMode = () => app.show(() => modeDialog(app, modes, hosting));
  return [
    h('div.actions', {},
      !me?.spectator && button(t(me?.ready ? 'room.unready' : 'room.ready'), () => app.attempt(client.setReady(!me?.ready)), { key: 'ready', class: !me?.ready && 'primary' }),
      hosting && button(t('room.start'), () => app.attempt(client.startRoom()), { class: allReady && 'primary', disabled: !allReady }),
      modes.length > 0 && button(t(hosting ? 'room.queue' : 'modes.choices'), pickMode, { disabled: hosting && (!allReady || !canQueue(app)) }),
      hosting && current.mode && current.teams && current.teams.length > 1 && button(t('room.balance'), () => app.attempt(client.balanceTeams())),
      hosting && shows('servers') && button(t('finder.title'), () => app.show(criteriaDialog))),
    h('small', { role: 'status' }, t(allReady ? 'room.allReady' : 'room.waitForReady')),
  ];
}

/**
 * Returns the ids of the modes that the room can queue for. One with spectators cannot queue.
 * @param {App} app
 * @param {Room} current
 */
const queueable = ({ state }, { members }) =>
  state.modes.filter((mode) => !members.some((member) => member.spectator) && fits(mode, members.length)).map(({ id }) => id);

/**
 * @param {App} app
 * @param {string[]} modes
 * @param {boolean} hosting The host starts a search, and the others only make their choices for it.
 */
function modeDialog(app, modes, hosting) {
  const close = () => app.show(null);
  return dialog(t('modes.title'), close, h('div.stack.menu', {},
    modes.map((id) => button(modeName(app.state, id), () => (hosting ? search : openChoices)(app, [id]), { key: id })),
    button(t('common.close'), close, { class: 'quiet' })));
}
