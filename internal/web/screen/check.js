// The ready check.

import { button, dialog } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { teams } from './teams.js';
import { label, t } from './texts.js';
import { badge, joined, modeName, secondsUntil } from './widgets.js';

/** A screen reader is told the time left at multiples of this, since every second would drown out the rest. */
const ANNOUNCE_EVERY = 5;

/**
 * @param {import('./app.js').App} app
 * @param {import('/client/index.js').Match} match
 */
export function readyCheck(app, match) {
  const { client, state } = app;
  const players = match.teams.flatMap((team) => team.players).length;
  const answered = match.accepted.includes(state.playerId ?? '');
  const starting = match.accepted.length === players;
  const left = secondsUntil(match.deadline, client);
  const progress = starting ? t('check.starting') : t('check.progress', { accepted: match.accepted.length, players });
  return dialog(t(match.gameId ? 'check.seat' : 'check.found'), null,
    h('p.countdown', { role: 'timer' }, starting ? t('check.go') : left),
    h('p.unseen', { 'aria-live': 'assertive' }, !answered && left > 0 && t('check.left', { count: Math.ceil(left / ANNOUNCE_EVERY) * ANNOUNCE_EVERY })),
    h('p.centred.muted', { role: 'status' }, joined([modeName(state, match.mode), match.region && label(match.region), progress])),
    teams(app, match, (player) => (match.accepted.includes(player.id) ? badge(t('check.accepted'), 'good') : badge(t('check.waiting')))),
    h('div.row.answers', {},
      button(t('check.decline'), () => app.attempt(client.decline(match.id)), { disabled: starting }),
      button(t(answered ? 'check.accepted' : 'check.accept'), () => app.attempt(client.accept(match.id)), { key: 'accept', class: 'primary', autofocus: true, disabled: answered })));
}
