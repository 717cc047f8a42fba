// What a player sees until they are signed in, and the choice of a name.

import { h } from '../ui/dom.js';
import { button, dialog, field, form } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function door(app) {
  return h('section.panel.stack.door', {}, h('img', { src: 'screen/icon.svg', alt: '', width: 64, height: 64 }), contents(app));
}

/** @param {App} app */
function contents(app) {
  if (!app.settings.guests && !app.token) {
    return [h('h1', {}, 'Sign in first'), h('p.muted', {}, 'This lobby admits no guests. Open it from your game, with a link that ends in #token=…')];
  }
  if (app.state.status !== 'closed') {
    return [h('h1', {}, 'Connecting'), h('span.spinner'), h('p.muted', { role: 'status' }, 'This page keeps trying until the lobby answers.')];
  }
  return [
    h('h1', {}, app.failure ? 'Not connected' : 'Welcome to Foyer'),
    app.failure
      ? h('p.banner.bad', { role: 'alert' }, app.failure)
      : h('p.muted', {}, app.invitation ? 'You are invited to a room. Pick a name to join it.' : 'Pick a name, and find a game.'),
    form('stack', ({ name }) => app.signIn(name.trim()), nameField(app), h('button.primary', {}, app.failure ? 'Try again' : 'Enter')),
  ];
}

/** @param {App} app */
export function renameDialog(app) {
  const close = () => app.set({ dialog: '' });
  /** @param {Record<string, string>} values */
  const rename = ({ name }) => app.submit(app.client.setName(name).then(() => app.set({ name: name.trim() })));
  return dialog('Change your name', close,
    form('stack', rename, nameField(app), h('div.row.answers', {}, button('Cancel', close), h('button.primary', {}, 'Save'))));
}

/** @param {App} app */
function nameField(app) {
  const mount = (/** @type {HTMLInputElement} */ input) => input.focus();
  return field('Your name', { name: 'name', value: app.name, required: true, pattern: '.*\\S.*', autocomplete: 'nickname', mount });
}
