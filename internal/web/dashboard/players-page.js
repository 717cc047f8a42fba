// The results of a search, or without one the players who are banned or muted.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { playerActs } from './acts.js';
import { statusOf } from './api.js';
import { date, NONE, term } from './format.js';
import { findMatch } from './match-page.js';
import { Pager } from './pager.js';
import { Reading } from './reading.js';
import { badge, below, card, lineUp, matchLink, muted, pageHeading, playerLink, quoted, table } from './widgets.js';

/**
 * @typedef {import('./board.js').Board} Board
 * @typedef {import('./types.js').Found} Found
 */

/** Every match's id is a UUID. */
const MATCH_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/**
 * @param {Board} board
 * @param {string | undefined} text
 * @returns {import('./board.js').Page}
 */
export const playersPage = (board, text) => ({ title: text ? 'Search' : 'Players', section: 'players', ...(text ? search(board, text) : sanctions(board)) });

/** @param {Board} board */
function sanctions(board) {
  /** @type {Pager<import('./types.js').Sanction & {playerId: string}>[]} */
  const [bans, mutes] = [new Pager(board, ['bans']), new Pager(board, ['mutes'])];
  /** @type {(pager: typeof bans, title: string, undo: 'unban' | 'unmute') => import('../ui/dom.js').Child} */
  const list = (pager, title, undo) => card(title.toLowerCase(), title,
    pager.table(title, `Nobody is ${title.toLowerCase()}.`, ['Player', 'Reason', 'How long', 'Action'], ({ playerId: id, reason, until }) => ({
      key: id, cells: [playerLink({ id }), reason ? quoted(reason) : NONE, term(until), board.actions.button(playerActs({ id })[undo])],
    })));
  return {
    readings: () => [bans, mutes],
    view: () => [
      pageHeading('Players'),
      muted('To see a player’s story, type their id or a part of their name in the search box above.'),
      h('div.pair', {}, list(bans, 'Banned', 'unban'), list(mutes, 'Muted', 'unmute')),
    ],
  };
}

/**
 * Reads the player who has an id, if there is any sign of one: the API calls everyone else offline.
 * @param {Board} board
 * @param {string} id
 * @returns {Promise<import('./types.js').PlayerStatus | null>}
 */
async function findById({ api, statuses }, id) {
  try {
    /** @type {import('./types.js').PlayerStatus} */
    const player = await api.get(['players', id]);
    const { connection, data, ban, mute, lockedUntil, queuedFor, matchId, ratings } = player;
    if (connection !== 'offline' || data || ban || mute || lockedUntil || queuedFor || matchId || Object.values(ratings).some((r) => r.games)) return player;
    return statuses.at(-1)?.history && (await api.get(['players', id, 'history'], { limit: 1 })).items.length > 0 ? player : null;
  } catch (error) {
    if (statusOf(error) === 400) return null; // the text can be no id
    throw error;
  }
}

/**
 * @param {Board} board
 * @param {string} text
 */
function search(board, text) {
  const byId = new Reading(board.draw, () => Promise.all([findById(board, text), MATCH_ID.test(text) ? findMatch(board, text) : null]), Infinity);
  /** @type {Reading<Found>} Each request adds the next stretch of the history to what has been found. */
  const byName = new Reading(board.draw, async () => {
    const before = byName.value;
    /** @type {Found} */
    const page = await board.api.get(['players'], { name: text, cursor: before?.next ?? '' });
    const items = [...(before?.items ?? []), ...page.items].filter((player, i, all) => all.findIndex(({ id }) => id === player.id) === i);
    return { items, next: page.next, partial: before?.partial || page.partial };
  }, Infinity);
  /** @param {import('./types.js').Status} status */
  const view = (status) => [
    pageHeading(h('span', {}, 'Search for “', quoted(text), '”')),
    h('div.pair', { 'aria-live': 'polite' },
      card('by-name', 'By name', byName.view(({ items, next, partial }) => [
        items.length === 0 ? muted(`Nobody with that name is connected${status.history ? ` or has finished a ${next ? 'recent ' : ''}game` : ''}.`)
          : table('Players', ['Player', 'Seen'], items.map((player) => ({ key: player.id, cells: [
            [playerLink(player), below(quoted(player.id))],
            player.playedAt ? `played ${date(player.playedAt)}` : badge('connected', 'good'),
          ] }))),
        partial && muted('Not everyone was searched: too many fit or are connected, or the history did not answer. A player’s id always finds them.'),
        !status.history && muted('This realm has no history, so a player who is offline is found only by id.'),
        next && h('div.buttons', {}, button('Search older games', () => byName.read())),
      ])),
      card('by-id', 'By id', byId.view(([player, match]) => [
        player && h('p', {}, playerLink(player), below(quoted(player.id))),
        match && h('p', {}, 'Match ', matchLink(match.id), lineUp(match)),
        !player && !match && muted('Nothing is known under this id. You can still open it as a player, to ban them in advance: ', playerLink({ id: text })),
      ]))),
  ];
  // Once it has an answer, only its button reads byName again.
  return { readings: () => (byName.value ? [byId] : [byId, byName]), view };
}
