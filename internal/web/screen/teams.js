// The sides of a match or a game.

import { h } from '../ui/dom.js';
import { avatar, badge, nameOf } from './widgets.js';

/** @typedef {import('/client/index.js').Player} Player */

/**
 * Ratings come only from a lobby whose config has `showRatings`.
 * @param {import('./app.js').App} app
 * @param {{teams: import('/client/index.js').Team[]}} match
 * @param {(player: Player) => import('../ui/dom.js').Child} [mark] What to show beside a player.
 */
export function teams({ state }, match, mark = (player) => player.id === state.playerId && badge('You')) {
  return h('div.teams', {}, match.teams.map(({ players, side }, i) => {
    if (players.length === 0) return null;
    const mine = players.some((player) => player.id === state.playerId);
    const ratings = players.flatMap((player) => player.rating ?? []);
    const average = ratings.reduce((sum, rating) => sum + rating, 0) / ratings.length;
    return h('section.stack.team', { key: i, class: mine && 'mine' },
      h('div.row.spread', {}, h('h3', {}, [mine ? 'Your team' : `Team ${i + 1}`, side].filter(Boolean).join(' · ')), ratings.length > 1 && h('small', {}, `Average ${Math.round(average)}`)),
      h('ul.list', {}, players.map((player) => h('li', { key: player.id },
        avatar(nameOf(player)),
        h('div.grow', {}, h('bdi', {}, nameOf(player)), h('small', {}, [player.role, player.rating?.toFixed(0)].filter(Boolean).join(' · '))),
        mark(player)))));
  }));
}
