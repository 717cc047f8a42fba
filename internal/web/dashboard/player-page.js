// One player's story: where they are, why they wait, what they have done, and what can be done to them.

import { h } from '../ui/dom.js';
import { playerActs } from './acts.js';
import { count, rating, term } from './format.js';
import { PlayerPast } from './player-past.js';
import { Reading } from './reading.js';
import { explanation } from './ticket.js';
import { badge, below, card, facts, matchLink, modeLink, muted, names, needsHistory, pageHeading, quoted, stage } from './widgets.js';

/**
 * @typedef {import('./board.js').Board} Board
 * @typedef {import('./types.js').PlayerStatus} PlayerStatus
 * @typedef {{player: PlayerStatus, room?: import('./types.js').Room, party?: {members: import('./types.js').Player[]},
 *   match?: import('./types.js').MatchStatus}} Whereabouts
 */

/** Explaining a ticket reads its whole queue, so that is done less often than the rest. */
const EXPLAIN_EVERY_MS = 10000;

/** @param {PlayerStatus} player */
const isWaiting = (player) => Boolean(player.queuedFor) && !player.matchId;

/**
 * @param {Board} board
 * @param {string} id
 * @returns {import('./board.js').Page}
 */
export function playerPage(board, id) {
  const { api } = board;
  const past = new PlayerPast(board, id);
  /** @type {Reading<import('./types.js').Ticket | null>} */
  const ticket = new Reading(board.draw, async () => (await api.find(['players', id, 'ticket'])) ?? null, EXPLAIN_EVERY_MS);
  /** @type {Reading<Whereabouts>} */
  const where = new Reading(board.draw, async () => {
    /** @type {PlayerStatus} */
    const player = await api.get(['players', id]);
    if (isWaiting(player) && ticket.value && ticket.value.mode !== player.queuedFor) ticket.read();
    else if (isWaiting(player)) ticket.poll();
    else Object.assign(ticket, { value: undefined, due: 0 });
    const [room, party, match] = await Promise.all([['rooms', player.roomId], ['parties', player.partyId], ['matches', player.matchId]]
      .map(([kind = '', itsId]) => itsId && api.find([kind, itsId])));
    return { player, room, party, match };
  });
  let knownName = ''; // it outlasts a kick
  return {
    title: 'Player',
    section: 'players',
    readings: (status) => (status.history ? [where, past.newest] : [where]),
    view(status) {
      const player = where.value?.player;
      knownName = player?.data?.name || knownName;
      const name = knownName || past.lastName() || id;
      return [
        pageHeading(quoted(name), ...(player ? [...badges(player), buttons(board, { ...player, data: { name } })] : [])),
        ...where.view((found) => [h('div.pair', { key: 'now' },
          card('where', 'Where they are', whereabouts(found)),
          card('why', 'Why they wait', !isWaiting(found.player) ? muted(notWaiting(found.player))
            : ticket.view((explained) => (explained ? explanation(explained, status) : [muted('They have just left the queue.')]))))]),
        ...(status.history ? past.view() : [needsHistory('A player’s games, locks and past ratings')]),
      ];
    },
  };
}

/** @param {PlayerStatus} player */
const badges = ({ connection, ban, mute, lockedUntil }) => [
  badge(connection, connection === 'connected' ? 'good' : connection === 'offline' ? 'plain' : 'warn'),
  ban && badge('banned', 'bad'),
  mute && badge('muted', 'warn'),
  lockedUntil && badge('locked', 'warn'),
];

/**
 * @param {Board} board
 * @param {PlayerStatus} player
 */
function buttons({ actions }, player) {
  const acts = playerActs(player);
  const isAnywhere = player.connection !== 'offline' || Boolean(player.queuedFor || player.matchId);
  return h('div.buttons', {},
    player.lockedUntil && actions.button(acts.unlock),
    player.connection === 'connected' && actions.button(acts.message),
    actions.button(player.mute ? acts.unmute : acts.mute, 'mute'),
    isAnywhere && actions.button(acts.kick),
    actions.button(player.ban ? acts.unban : acts.ban, 'ban'));
}

/** @param {PlayerStatus} player */
function notWaiting({ ban, matchId, lockedUntil }) {
  if (ban) return 'They cannot queue, because they are banned.';
  if (matchId) return 'They are not waiting: they have a match.';
  return lockedUntil ? `They cannot queue, because they are locked out ${term(lockedUntil)}.` : 'They are not in a queue.';
}

/** @param {import('./types.js').Sanction | undefined} sanction */
const sanctionText = (sanction) => sanction && [term(sanction.until), sanction.reason && below(quoted(sanction.reason))];

/** @param {Whereabouts} found */
function whereabouts({ player, room, party, match }) {
  const all = Object.entries(player.ratings);
  const played = all.filter(([, { games }]) => games);
  const attributes = Object.entries(player.attributes ?? {});
  return facts({
    Id: h('code', {}, quoted(player.id)),
    Version: player.version && quoted(player.version),
    Party: party && names(party.members),
    Room: room && [quoted(room.name), names(room.members)],
    Queue: isWaiting(player) && modeLink(player.queuedFor ?? ''),
    Match: match && [matchLink(match.id), ' ', quoted(match.mode), stage(match.stage)],
    Locked: player.lockedUntil && term(player.lockedUntil),
    Muted: sanctionText(player.mute),
    Banned: sanctionText(player.ban),
    // With many modes, those that they have never played would bury the rest.
    Ratings: all.length > 0 && (all.length > 4 && played.length === 0 ? 'They have played no rated game.'
      : (all.length > 4 ? played : all).map(([mode, r]) => h('div', {}, `${mode}: ${rating(r.rating)} after ${count(r.games ?? 0, 'game')}`))),
    Attributes: attributes.length > 0 && attributes.map(([name, value]) => h('div', {}, `${name}: `, quoted(JSON.stringify(value)))),
  });
}
