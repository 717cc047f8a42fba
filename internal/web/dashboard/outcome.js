// How a game came out, and what can still be done about it.

import { placeOf } from '../ui/place.js';
import { matchActs } from './acts.js';
import { badge } from './widgets.js';

/** @typedef {import('./types.js').MatchStatus} MatchStatus */

/** @type {Record<string, string>} */
const ENDINGS = { finished: 'Unrated', host: 'Ended by the host', timeout: 'Timed out', abandoned: 'Abandoned', voided: 'Voided' };

/** @param {string} [ending] Of a game that has no ranks. */
export const endingText = (ending = '') => ENDINGS[ending] ?? ending;

/**
 * What a result or an event did to a player's rating. An id can be "constructor", so only own keys count.
 * @param {import('./types.js').Outcome} outcome
 * @param {string} id
 */
export const changeOf = ({ changes = {} }, id) => (Object.hasOwn(changes, id) ? changes[id] : undefined);

/**
 * How a team did, in a word or two.
 * @param {number[]} ranks
 * @param {number} team
 */
export function placing(ranks, team) {
  const { place, draw } = placeOf(ranks, team);
  if (draw) return 'Draw';
  if (place === 1) return 'Won';
  return ranks.length === 2 ? 'Lost' : `Place ${place} of ${ranks.length}`;
}

/**
 * The games in some events of the history, each as its last result has it.
 * @param {import('./types.js').JournalEvent[]} events Newest first.
 */
export function gamesIn(events) {
  /** @type {Map<string, MatchStatus & {at: number}>} */
  const games = new Map();
  const reverted = new Set();
  for (const { type, undone, matchId, match, at, ending, ranks, leavers, changes } of events) {
    if (undone) continue;
    if (type === 'match.revert') reverted.add(matchId);
    if (type === 'match.finish' && match && !games.has(match.id)) {
      games.set(match.id, { ...match, stage: 'ended', at, ending, ranks, leavers, changes, reverted: reverted.has(match.id) });
    }
  }
  return [...games.values()];
}

/**
 * The button that takes a game's rating changes back, or the sign that this has been done.
 * @param {import('./board.js').Board} board
 * @param {MatchStatus} game
 */
export function revertButton(board, game) {
  if (game.reverted) return badge('reverted', 'warn');
  return Object.keys(game.changes ?? {}).length > 0 && board.actions.button(matchActs(game).revert);
}
