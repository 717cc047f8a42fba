// Chooses the screen and the dialog that the state calls for.

import { h } from '../ui/dom.js';
import { door, renameDialog } from './door.js';
import { criteriaDialog } from './finder.js';
import { game, resultDialog } from './game.js';
import { home } from './home.js';
import { readyCheck } from './queue.js';
import { room } from './room.js';
import { createDialog, settingsDialog } from './settings.js';
import { avatar } from './widgets.js';

/** @typedef {import('./app.js').App} App */

const DIALOGS = { rename: renameDialog, create: createDialog, settings: settingsDialog, criteria: criteriaDialog };

/** @param {App} app */
export function frame(app) {
  const { state } = app;
  if (state.status === 'closed' || !state.playerId) return h('main.frame', {}, door(app));
  const modal = modalOf(app);
  // A modal dialog covers all else, so messages go inside it.
  modal?.children.push(messages(app));
  return h('div.frame', {}, header(app), screen(app), modal ?? messages(app));
}

/** @param {App} app */
function screen(app) {
  const { state } = app;
  const [key, view] = state.game ? ['game', game(app, state.game)] : state.room ? ['room', room(app, state.room)] : ['home', home(app)];
  // The control that had the focus is gone with the old screen, so the focus moves to the new heading.
  return h('main', { key, mount: (/** @type {Element} */ main) => main.querySelector('h1')?.focus({ preventScroll: true }) }, view);
}

/** @param {App} app */
function modalOf(app) {
  if (app.state.match) return readyCheck(app, app.state.match);
  if (app.result) return resultDialog(app, app.result);
  return app.dialog ? DIALOGS[app.dialog](app) : null;
}

/** @param {App} app */
function header(app) {
  const { queued, game: playing } = app.state;
  return h('header.row.top', {},
    h('span.brand', {}, h('img', { src: 'screen/icon.svg', alt: '', width: 28, height: 28 }), 'Foyer'),
    !app.token && h('a', { href: location.pathname + location.search, target: '_blank', rel: 'noopener' }, 'Open a second player'),
    h('button.me', { type: 'button', title: 'Change your name', disabled: Boolean(queued || playing), onclick: () => app.set({ dialog: 'rename' }) },
      avatar(app.name), h('bdi', {}, app.name)));
}

/** @param {App} app */
function messages({ state, toast }) {
  return h('div.toasts', { role: 'status' },
    toast && toast.until > performance.now() && h('p.banner', { key: toast.until, class: toast.bad && 'bad' }, toast.text),
    state.status === 'reconnecting' && h('p.banner.reconnecting', {}, h('span.spinner'), 'Reconnecting. Your place is kept for a little while.'));
}
