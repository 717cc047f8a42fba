// A running game: the studio's part of the page, the teams, and what the lobby lets a player do meanwhile.

import { button, dialog } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { teams } from './teams.js';
import { label, t } from './texts.js';
import { badge, heading, modeName } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('/client/index.js').Game} Game */

/**
 * @param {App} app
 * @param {Game} current
 */
export function game(app, current) {
  const { client, stage, state: { room, playerId } } = app;
  const hosted = room && current.quality === undefined ? room : null; // only a game from the queue has a quality
  const watching = current.spectators?.some((player) => player.id === playerId);
  const agreed = [current.region, ...Object.values(current.choices ?? {})].map((id) => id && label(id));
  const terms = [current.data?.server?.name, ...agreed, hosted?.settings?.map].filter((term) => term && typeof term === 'string');
  // Without a script, the player takes the address to the game themselves.
  const address = !app.script.play && (current.data?.server?.address ?? current.data?.server);
  return [
    h('div', {}, h('p.eyebrow', {}, modeName(app.state, current.mode)), heading(t(current.phase === 'loading' ? 'game.loading' : 'game.playing'))),
    h('section.panel.stack.game', {},
      h('div.row.terms', {}, watching && badge(t('game.spectating')), terms.map((term) => badge(term, 'gold'))),
      typeof address === 'string' && h('p.address', {}, t('game.server', { address })),
      app.script.play && h('div.stage', { key: current.id, own: stage.element }),
      teams(app, current),
      h('div.actions', {},
        button(t('game.leave'), () => app.show(leaveDialog)),
        hosted?.host === playerId && [
          fillButton(app, current, hosted.maxPlayers),
          button(t('game.finish'), () => app.attempt(client.finishGame()), { class: 'primary' }),
        ])),
  ];
}

/**
 * Lets the host of a co-op game ask the queue for strangers.
 * @param {App} app
 * @param {Game} current
 * @param {number} seats The room's.
 */
function fillButton(app, current, seats) {
  const mode = app.state.modes.find(({ id }) => id === current.mode);
  if (!mode?.coop || current.phase !== 'playing') return null;
  const free = Math.min(seats, mode.teams * mode.teamSize) - current.teams.flatMap((team) => team.players).length;
  const ask = (/** @type {number} */ players) => () => app.attempt(app.client.requestBackfill(players));
  if (current.openSeats) return button(t('game.stopFilling', { count: current.openSeats }), ask(0), { key: 'fill' });
  return free > 0 && button(t('game.fill'), ask(free), { key: 'fill' });
}

/** @param {App} app */
function leaveDialog(app) {
  const stay = () => app.show(null);
  return app.state.game && dialog(t('game.leave'), stay,
    h('p.centred', {}, t('game.leaveQuestion')),
    h('div.row.answers', {}, button(t('game.leave'), () => app.submit(app.client.leaveGame())), button(t('game.stay'), stay, { class: 'primary', autofocus: true })));
}
