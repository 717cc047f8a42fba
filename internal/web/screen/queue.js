// Waiting for a match, being locked out, and the ready check.

import { h } from '../ui/dom.js';
import { teams } from './teams.js';
import { badge, button, clock, dialog, modeName, secondsUntil, stat } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** A rating window so wide that its figure says nothing. */
const ANY_RATING = 10000;

/** @param {App} app */
export function canQueue({ state, client }) {
  return !state.queued && !state.match && state.lockedUntil <= client.now();
}

/** @param {App} app */
export function queueStatus(app) {
  const { client, state: { queued, retrying, lockedUntil } } = app;
  const locked = secondsUntil(lockedUntil, client);
  if (locked > 0) return h('p.banner.bad.lockout', { role: 'timer' }, `You missed or left a match. You can queue again in ${clock(locked * 1000)}.`);
  if (!queued && !retrying) return null;
  return h('section.panel.row.queue', {},
    h('div.row', {}, h('span.radar'), h('div', { role: 'status' }, h('h2', {}, modeName(app.state, queued?.mode)), h('h3', {}, queued ? 'Finding a match' : 'No match yet. Trying again'))),
    queued && h('div.row', {},
      stat('Elapsed', clock(client.now() - queued.since)),
      stat('Estimate', queued.estimateMs ? clock(Math.max(queued.estimateMs, 1000)) : '–'),
      stat('Others waiting', queued.waiting),
      stat('Rating range', queued.window < ANY_RATING ? `±${Math.round(queued.window)}` : 'Any')),
    button('Leave queue', () => app.attempt(client.leaveQueue())));
}

/**
 * @param {App} app
 * @param {import('/client/index.js').Match} match
 */
export function readyCheck(app, match) {
  const { client, state } = app;
  const players = match.teams.flatMap((team) => team.players).length;
  const answered = match.accepted.includes(state.playerId ?? '');
  const starting = match.accepted.length === players;
  return dialog(match.gameId ? 'A seat in a running game' : 'Match found', null,
    h('p.countdown', { role: 'timer' }, starting ? 'Go!' : secondsUntil(match.deadline, client)),
    h('p.centred.muted', { role: 'status' }, `${modeName(state, match.mode)} · ${starting ? 'starting the game' : `${match.accepted.length} of ${players} accepted`}`),
    teams(app, match, (player) => (match.accepted.includes(player.id) ? badge('Accepted', 'good') : badge('Waiting'))),
    h('div.row.answers', {},
      button('Decline', () => app.attempt(client.decline(match.id)), { disabled: starting }),
      button(answered ? 'Accepted' : 'Accept', () => app.attempt(client.accept(match.id)), { key: 'accept', class: 'primary', autofocus: true, disabled: answered })));
}
