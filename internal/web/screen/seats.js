// Who sits where in a room: its teams and its spectators, and the host's say over them.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { t } from './texts.js';
import { badge, manageButton, nameOf, playerRow } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('/client/index.js').Room} Room */
/** @typedef {import('/client/index.js').Member} Member */
/** @typedef {{team: number, members: Member[], free: number}} Bench */

/**
 * @param {App} app
 * @param {Room} room
 */
export function seats(app, room) {
  const { client, state } = app;
  const me = room.members.find((member) => member.id === state.playerId);
  const open = room.stage === 'lobby';
  const watchers = room.members.filter((member) => member.spectator);
  const benches = benchesOf(room);
  return [
    h('div.teams', {}, benches.map(({ team, members, free }) => {
      const mine = me !== undefined && members.includes(me);
      const mayJoin = open && !mine && (free > 0 || (!room.teams && !me?.spectator));
      return h('div.stack.team', { key: team, class: mine && 'mine', role: 'group', 'aria-label': t('common.team', { number: team + 1 }) },
        benches.length > 1 && h('h3', {}, t('common.team', { number: team + 1 })),
        h('ul.list', {},
          members.map((member) => row(app, room, member)),
          vacancy(room.teams ? free : 0, mayJoin && button(benches.length > 1 ? t('room.joinTeam', { number: team + 1 }) : t('room.takeSeat'), () => app.attempt(client.setTeam(team)), { class: 'small' }))));
    })),
    Boolean(room.maxSpectators) && h('div.stack.team.watchers', {},
      h('div.row.spread', {},
        h('h3', {}, t('room.spectators', { players: watchers.length, seats: room.maxSpectators ?? 0 })),
        open && !me?.spectator && hasSpectatorSeat(room) && button(t('room.spectate'), () => app.attempt(client.spectate()), { class: 'small' })),
      watchers.length > 0 && h('ul.list', {}, watchers.map((member) => row(app, room, member)))),
  ];
}

/**
 * Returns the room's teams. Where their sizes are not fixed, they are those in use and at least two, which share the free seats.
 * @param {Room} room
 * @returns {Bench[]}
 */
function benchesOf({ members, teams, maxPlayers }) {
  const players = members.filter((member) => !member.spectator);
  const numbers = teams ? [...teams.keys()] : [...new Set([0, Math.min(1, maxPlayers - 1), ...players.map(({ team }) => team)])].sort((a, b) => a - b);
  return numbers.map((team) => {
    const seated = players.filter((member) => member.team === team);
    return { team, members: seated, free: teams ? teams[team] - seated.length : maxPlayers - players.length };
  });
}

/** @param {Room} room */
const hasSpectatorSeat = ({ members, maxSpectators = 0 }) => members.filter((member) => member.spectator).length < maxSpectators;

/**
 * @param {number} free
 * @param {import('../ui/dom.js').Child} join
 */
const vacancy = (free, join) => (free > 0 || join) && h('li.vacant', {}, free > 0 && t('room.free', { count: free }), join);

/**
 * @param {App} app
 * @param {Room} room
 * @param {Member} member
 */
function row(app, room, member) {
  const { playerId } = app.state;
  return playerRow(member, [member.id === room.host && `★ ${t('room.host')}`, member.id === playerId && t('common.you')],
    member.connected && !member.spectator && (member.ready ? badge(t('room.isReady'), 'good') : badge(t('room.isNotReady'))),
    room.host === playerId && member.id !== playerId && manageButton(app, member, () => hostsChoices(app, member.id)));
}

/**
 * @param {App} app
 * @param {string} id
 * @returns {import('./widgets.js').MenuItem[]}
 */
function hostsChoices({ client, state: { room } }, id) {
  const member = room?.members.find((each) => each.id === id);
  if (!room || !member) return [];
  const others = room.stage === 'lobby' ? benchesOf(room).filter(({ members }) => !members.includes(member)) : [];
  /** @type {(bench: Bench) => import('./widgets.js').MenuItem[]} */
  const moves = ({ team, members, free }) => (free > 0 || (!room.teams && !member.spectator)
    ? [[t('room.moveTo', { number: team + 1 }), () => client.movePlayer(id, team)]]
    : members.map((other) => [t('room.swap', { name: nameOf(other) }), () => client.swapPlayers(id, other.id)]));
  return [
    ...others.flatMap(moves),
    room.stage === 'lobby' && !member.spectator && hasSpectatorSeat(room) && [t('room.makeSpectator'), () => client.moveToSpectators(id)],
    [t('room.makeHost'), () => client.promote(id)],
    [t('common.kick'), () => client.kick(id)],
  ];
}
