// The sides of a match or a game.

import { h } from '../ui/dom.js';
import { label, number, t } from './texts.js';
import { badge, joined, playerRow } from './widgets.js';

/** @typedef {import('/client/index.js').Player} Player */

/** Of a match with more players than this, only the player's own team is listed. */
const MAX_LISTED = 24;

/**
 * Ratings come only from a lobby whose config has `showRatings`.
 * @param {import('./app.js').App} app
 * @param {{teams: import('/client/index.js').Team[]}} match
 * @param {(player: Player) => import('../ui/dom.js').Child} [mark] What to show beside a player.
 */
export function teams({ state }, match, mark = (player) => player.id === state.playerId && badge(t('common.you'))) {
  const crowded = match.teams.flatMap((team) => team.players).length > MAX_LISTED;
  return h('div.teams', {}, match.teams.map(({ players, side }, i) => {
    const mine = players.some((player) => player.id === state.playerId);
    if (players.length === 0 || (crowded && !mine)) return null;
    const ratings = players.flatMap((player) => player.rating ?? []);
    const average = ratings.reduce((sum, rating) => sum + rating, 0) / ratings.length;
    return h('div.stack.team', { key: i, class: mine && 'mine' },
      h('div.row.spread', {},
        h('h3', {}, joined([mine ? t('teams.yours') : t('common.team', { number: i + 1 }), side && label(side)])),
        ratings.length > 1 && h('small', {}, t('teams.average', { rating: average }))),
      h('ul.list', {}, players.map((player) => playerRow(
        player.hidden ? { id: player.id, data: { name: t('teams.hidden') } } : player,
        [player.role && label(player.role), player.rating !== undefined && number(player.rating)],
        mark(player)))));
  }));
}
