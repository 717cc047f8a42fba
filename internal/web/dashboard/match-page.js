// One match: who is in it, how it came out, and the buttons that void or revert it.

import { h } from '../ui/dom.js';
import { matchActs } from './acts.js';
import { NONE, quality, rating, ratingChange } from './format.js';
import { changeOf, endingText, gamesIn, placing, revertButton } from './outcome.js';
import { Reading } from './reading.js';
import { badge, below, card, facts, pageHeading, playerLink, quoted, stage, table } from './widgets.js';

/**
 * @typedef {import('./board.js').Board} Board
 * @typedef {import('./types.js').MatchStatus & {archived?: boolean}} Game It is archived if only the history still has it.
 */

/**
 * Reads a match from Redis, or else from the history.
 * @param {Board} board
 * @param {string} id
 * @returns {Promise<Game | null>}
 */
export async function findMatch({ api, statuses }, id) {
  const live = await api.find(['matches', id]);
  if (live || !statuses.at(-1)?.history) return live ?? null;
  const [past] = gamesIn((await api.get(['matches', id, 'history'])).items);
  return past ? { ...past, archived: true } : null;
}

/**
 * A game that ended without a result can be voided too, as long as one could still come.
 * @param {Game} game
 */
const canVoid = ({ stage: now, ending, archived }) =>
  ['starting', 'loading', 'playing'].includes(now) || (now === 'ended' && !archived && ending !== 'finished' && ending !== 'voided');

/**
 * @param {Board} board
 * @param {string} id
 * @returns {import('./board.js').Page}
 */
export function matchPage(board, id) {
  const match = new Reading(board.draw, () => findMatch(board, id));
  const title = `Match ${id.slice(0, 8)}`;
  return {
    title,
    section: 'games',
    readings: () => [match],
    view(status) {
      const game = match.value;
      const unknown = `There is no such match${status.history ? '' : ', or it ended too long ago for a realm without a history'}.`;
      return [
        pageHeading(quoted(title), game && stage(game.stage),
          game && h('div.buttons', {}, canVoid(game) && board.actions.button(matchActs(game).void), revertButton(board, game))),
        ...match.view((found) => [found ? details(found) : h('p.note.plain', {}, unknown)]),
      ];
    },
  };
}

/** @param {Game} game */
function details(game) {
  const { ranks, leavers = [], left = [] } = game;
  const rows = game.teams.flatMap(({ players, side }, team) => (players ?? []).map((player) => {
    const change = changeOf(game, player.id);
    return { key: player.id, cells: [
      [playerLink(player), (leavers.includes(player.id) || left.includes(player.id)) && badge('left', 'warn'), player.role && below(quoted(player.role))],
      side ? `${team + 1}, ${side}` : String(team + 1),
      ranks ? placing(ranks, team) : NONE,
      change ? ratingChange(change) : rating(player.rating ?? 0),
    ] };
  }));
  return card('match', 'The game',
    facts({
      Id: h('code', {}, game.id),
      Mode: game.mode && quoted(game.mode),
      Region: game.region && quoted(game.region),
      Quality: game.quality && quality(game.quality),
      Ending: game.ending && (ranks ? 'Finished' : endingText(game.ending)),
    }),
    table('Players', ['Player', 'Team', 'Result', 'Rating'], rows));
}
