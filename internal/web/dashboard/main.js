// Keeps the admin key, and shows either the board or the form that asks for a key.

import { field, form } from '../ui/controls.js';
import { h, render } from '../ui/dom.js';
import { inTab } from '../ui/saved.js';
import { Board } from './board.js';
import { brand } from './frame.js';
import { address, muted } from './widgets.js';

/** Where the tab keeps the key. */
const STORED_KEY = 'adminKey';

/** @type {Board | undefined} */
let board;

/** Reads the fragment, which a browser never sends to a server. A plus stands for itself, as a key may have one. */
const fragment = () => new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B'));

/** Returns the key of a link that has `#key=…`, and removes it from the address bar. */
function takeKey() {
  const place = fragment();
  const key = place.get('key');
  if (key === null) return null;
  place.delete('key');
  history.replaceState(null, '', location.pathname + location.search + address(Object.fromEntries(place)).replace(/^#$/, ''));
  return key;
}

/** @param {string} [cause] Why the last key is of no use. */
function signOut(cause) {
  board?.close();
  board = undefined;
  inTab.forget(STORED_KEY);
  document.title = 'Sign in · Foyer dashboard';
  const input = { id: 'key', name: 'key', type: 'password', autocomplete: 'current-password', required: true, 'aria-describedby': 'key-error' };
  render(document.body, h('div', { key: 'sign-in' },
    h('header', {}, brand),
    h('main', {}, form('card sign-in', ({ key }) => signIn(key.trim()),
      h('h1', {}, 'Sign in'),
      muted('Enter the ', h('code', {}, 'adminKey'), ' of the gateway’s config, or a key with the scope ', h('code', {}, 'read'), '. Only this tab keeps it.'),
      field('Admin key', { ...input, mount: (/** @type {HTMLElement} */ element) => element.focus() }),
      cause && h('p.note.bad', { id: 'key-error', role: 'alert' }, cause),
      h('button.primary', {}, 'Open the dashboard')))));
}

/**
 * Puts the realm in the address, so that a link to a player leads to the same player.
 * @param {string} realm
 */
function nameRealm(realm) {
  history.replaceState(null, '', `?${new URLSearchParams({ realm })}${location.hash}`);
}

/** @param {string} key */
function signIn(key) {
  if (!key) {
    signOut();
    return;
  }
  board?.close();
  inTab.save(STORED_KEY, key);
  /** @param {string} realm */
  const switchRealm = (realm) => {
    nameRealm(realm);
    signIn(key);
  };
  board = new Board(key, new URLSearchParams(location.search).get('realm') ?? '', { signOut, switchRealm, nameRealm });
  board.open(fragment());
  board.run();
}

window.addEventListener('hashchange', () => {
  const key = takeKey();
  if (key === null) board?.open(fragment());
  else signIn(key);
});

signIn(takeKey() ?? inTab.load(STORED_KEY, ''));
