// A stand-in for the game, and its result. Replace game() with your own.

import { h } from '../ui/dom.js';
import { teams } from './teams.js';
import { badge, button, dialog, modeName } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/**
 * @param {App} app
 * @param {import('/client/index.js').Game} current
 */
export function game(app, current) {
  const { client, state: { room, playerId } } = app;
  const roomsOwn = room && current.quality === undefined; // only a game from the queue has a quality
  const watching = current.spectators?.some((player) => player.id === playerId);
  const terms = [current.data?.server?.name, current.region, ...Object.values(current.choices ?? {}), roomsOwn && room.settings?.map];
  return h('section.panel.stack.game', {},
    h('div', {}, h('p.eyebrow', {}, modeName(app.state, current.mode) || 'Custom game'), h('h1', { tabindex: -1 }, current.phase === 'loading' ? 'Waiting for everyone to load' : 'Game on')),
    h('div.row.terms', {}, watching && badge('You are spectating'), terms.map((term) => typeof term === 'string' && term !== '' && badge(term, 'gold'))),
    h('div.arena', { 'aria-hidden': 'true' }, h('i')),
    h('p.muted', {}, `Your game goes here. This one ends when ${roomsOwn ? 'the host finishes it' : 'the backend reports its result'}.`),
    teams(app, current),
    h('div.row', {},
      button('Leave game', () => app.attempt(client.leaveGame())),
      roomsOwn && room.host === playerId && button('Finish game', () => app.attempt(client.finishGame()), { class: 'primary' })));
}

/**
 * @param {App} app
 * @param {import('/client/index.js').Result} result
 */
export function resultDialog(app, result) {
  const close = () => app.set({ result: null });
  const [word, tone] = verdict(result);
  return dialog('Result', close,
    h('p.verdict', { class: tone }, word),
    result.rating ? ratingChange(modeName(app.state, result.mode), result.rating) : h('p.centred.muted', {}, 'This game was not rated.'),
    button('Continue', close, { class: 'primary' }));
}

/**
 * @param {string} mode
 * @param {{before: number, after: number}} rating
 */
function ratingChange(mode, rating) {
  const [before, after] = [Math.round(rating.before), Math.round(rating.after)];
  return h('div.centred', {},
    h('p.muted', {}, `Your ${mode} rating`),
    h('p.change', {}, `${before} → ${after} `, h('strong', { class: after < before ? 'down' : 'up' }, `${after < before ? '−' : '+'}${Math.abs(after - before)}`)));
}

/** @param {import('/client/index.js').Result} result */
function verdict({ ranks, team, leaver }) {
  if (leaver) return ['You left', 'down'];
  if (!ranks || ranks.length < 2) return ['Game over', ''];
  const ahead = ranks.filter((rank) => rank < ranks[team]).length;
  if (ranks.every((rank) => rank === ranks[team])) return ['Draw', ''];
  if (ahead === 0) return ['Victory', 'up'];
  return ranks.length === 2 ? ['Defeat', 'down'] : [`Place ${ahead + 1}`, ''];
}
