// How a game came out, and the way into the next one.

import { button, dialog } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { placeOf } from '../ui/place.js';
import { canQueue } from './search.js';
import { label, number, t } from './texts.js';
import { badge, modeName } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('/client/index.js').Result} Result */

/**
 * @param {App} app
 * @param {Result} result
 */
export function resultDialog(app, result) {
  const close = () => app.set({ result: null });
  const [word, tone] = verdict(result);
  const { rating } = result;
  const tier = app.career.standingIn(result.mode)?.tier;
  const again = replay(app, result);
  const playAgain = () => {
    app.set({ result: null, page: 'play' });
    if (again) app.attempt(again(), 'queue');
  };
  return dialog(t('result.title'), close,
    h('p.verdict', { class: tone }, word),
    rating ? h('div.centred', {},
      h('p.muted', {}, t('result.rating', { mode: modeName(app.state, result.mode) })),
      h('p.change', { dir: 'ltr' }, `${number(rating.before)} → ${number(rating.after)} `, ratingChange(rating)),
      tier && badge(label(tier), 'gold')) : h('p.centred.muted', {}, t('result.unrated')),
    h('div.row.answers', {},
      button(t('result.continue'), close, { class: !again && 'primary', autofocus: true }),
      again && button(t('result.again'), playAgain, { class: 'primary' })));
}

/**
 * Returns the request that leads to another such game, or null if that is not up to this player.
 * @param {App} app
 * @param {Result} result
 */
function replay(app, result) {
  const { client, queuer, state: { room, party, playerId, modes } } = app;
  if (!canQueue(app)) return null;
  if (room) return room.stage === 'lobby' ? () => client.setReady(true) : null;
  if ((party && party.leader !== playerId) || !modes.some(({ id }) => id === result.mode)) return null;
  const request = queuer.last?.modes.includes(result.mode) ? queuer.last : { modes: [result.mode], noFill: false };
  return () => queuer.join(request);
}

/** @param {NonNullable<Result['rating']>} rating */
export function ratingChange({ before, after }) {
  const change = Math.round(after) - Math.round(before);
  return h('strong', { class: change < 0 ? 'down' : 'up', dir: 'ltr' }, `${change < 0 ? '−' : '+'}${number(Math.abs(change))}`);
}

/**
 * Returns a word for the outcome, and the class that colours it.
 * @param {Pick<Result, 'ranks' | 'team' | 'leaver'>} result
 */
export function verdict({ ranks, team, leaver }) {
  if (leaver) return [t('result.left'), 'down'];
  if (!ranks || ranks.length < 2) return [t('result.over'), ''];
  const { place, draw } = placeOf(ranks, team);
  if (draw) return [t('result.draw'), ''];
  if (place === 1) return [t('result.victory'), 'up'];
  return ranks.length === 2 ? [t('result.defeat'), 'down'] : [t('result.place', { number: place }), ''];
}
