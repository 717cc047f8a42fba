// The games that are under way, and the rooms.

import { h } from '../ui/dom.js';
import { quality } from './format.js';
import { Pager } from './pager.js';
import { below, card, lineUp, matchLink, names, pageHeading, quoted, stage } from './widgets.js';

/**
 * @param {import('./board.js').Board} board
 * @returns {import('./board.js').Page}
 */
export function gamesPage(board) {
  /** @type {Pager<import('./types.js').MatchStatus>} */
  const games = new Pager(board, ['matches']);
  /** @type {Pager<import('./types.js').Room>} */
  const rooms = new Pager(board, ['rooms']);
  return {
    title: 'Games',
    section: 'games',
    readings: () => [games, rooms],
    view: () => [
      pageHeading('Games and rooms'),
      h('div.pair', {},
        card('games', 'Games', games.table('Games', 'No game is running.', ['Match', 'Stage', 'Quality', 'Players'], (game) => ({
          key: game.id,
          cells: [[matchLink(game.id), below(quoted(game.mode))], stage(game.stage), quality(game.quality), lineUp(game)],
        }))),
        card('rooms', 'Rooms', rooms.table('Rooms', 'There are no rooms.', ['Room', 'Stage', 'Seats', 'Players'], (room) => ({
          key: room.id,
          cells: [
            [quoted(room.name), below(quoted([room.mode, room.private && 'private'].filter(Boolean).join(', ')))],
            stage(room.stage),
            `${room.members.length}/${room.maxPlayers}`,
            names(room.members),
          ],
        })))),
    ],
  };
}
