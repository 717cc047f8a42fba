// The page with the player's ratings and recent games.

import { h } from '../ui/dom.js';
import { ratingChange, verdict } from './result.js';
import { mayAsk } from './settings.js';
import { dateAndTime, label, list, number, t } from './texts.js';
import { badge, empty, heading, joined, modeName, nameOf, panel, pending } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** The most names in a line about a game. */
const MAX_NAMES = 5;

/** @param {App} app */
export function career(app) {
  const modes = app.career.ratedModes();
  return [
    heading(t('career.title')),
    mayAsk('rating') && modes.length > 0 && panel('ratings', t('career.ratings'), h('ul.list.tiles', {}, modes.map(({ id }) => rating(app, id)))),
    mayAsk('games') && panel('recent', t('career.recent'), recentGames(app)),
  ];
}

/**
 * @param {App} app
 * @param {string} mode
 */
function rating(app, mode) {
  const standing = app.career.standingIn(mode);
  if (!standing) return null;
  const { rank, ranked, placementGames, tier } = standing;
  const unranked = placementGames ? t('career.placement', { count: placementGames }) : t('career.unranked');
  return h('li', { key: mode },
    h('h3', {}, h('bdi', {}, modeName(app.state, mode))),
    h('p.row', {}, h('strong.change', {}, number(standing.rating)), tier && badge(label(tier), 'gold')),
    h('small', {}, rank ? t('career.rank', { rank, ranked }) : unranked),
    h('small', {}, t('career.games', { count: standing.games })));
}

/** @param {App} app */
function recentGames(app) {
  const { games, failure } = app.career;
  if (!games) return pending(failure, () => app.career.loadGames());
  return games.length > 0 ? h('ul.list', {}, games.map((game) => pastGame(app, game))) : empty(t('career.none'), t('career.noneAdvice'));
}

/**
 * @param {App} app
 * @param {import('/client/index.js').PastGame} game
 */
function pastGame({ state }, game) {
  const [word, tone] = game.ending === 'voided' ? [t('career.voided'), ''] : verdict(game);
  const namesOf = (/** @type {boolean} */ mates) =>
    list(game.players.filter(({ id, team }) => id !== state.playerId && (team === game.team) === mates).slice(0, MAX_NAMES).map(nameOf));
  const [mates, opponents] = [namesOf(true), namesOf(false)];
  return h('li', { key: game.matchId },
    h('div.grow', {},
      h('strong', { class: tone }, word), ` · ${modeName(state, game.mode)}`,
      h('small', {}, joined([mates && t('career.with', { names: mates }), opponents && t('career.against', { names: opponents })])),
      h('small', {}, h('time', {}, dateAndTime(game.at)))),
    game.reverted ? badge(t('career.reverted')) : game.rating && ratingChange(game.rating));
}
