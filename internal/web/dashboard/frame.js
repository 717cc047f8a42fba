// What surrounds every page: the header, the warnings and the dialogs.

import { button, form, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { announceAct } from './acts.js';
import { clock } from './format.js';
import { warnings } from './health.js';
import { address, badge, muted } from './widgets.js';

/** @typedef {import('./board.js').Board} Board */

const SECTIONS = { overview: 'Overview', players: 'Players', games: 'Games', system: 'System' };

export const brand = h('p.brand', {}, h('img', { src: 'icon.svg', alt: '', width: 24, height: 24 }), 'Foyer');

/**
 * @param {Board} board
 * @param {import('./board.js').Page} page
 */
export function frame(board, page) {
  const status = board.statuses.at(-1);
  const age = status ? ` These figures are from ${clock(status.now)}.` : '';
  const passedOver = board.passedOver.length > 0
    && h('p.note.warn', {}, `This is realm ${board.api.realm}. When the page opened, Redis did not answer for ${board.passedOver.join(', ')}.`);
  return h('div', { key: 'board' },
    header(board, page.section),
    h('main', {},
      h('div', { id: 'trouble', key: 'trouble', role: 'alert' }, board.trouble && h('p.note.bad', {}, `${board.trouble}${age} The page keeps trying.`)),
      h('div', { id: 'warnings', key: 'warnings', role: 'status' }, passedOver, status ? warnings(status) : []),
      h('div.page', { key: board.visits, class: board.trouble && 'stale' }, status ? page.view(status) : !board.trouble && muted('Loading…'))),
    board.actions.view());
}

/**
 * @param {Board} board
 * @param {string} section
 */
function header(board, section) {
  const { api, key, session, trouble, statuses } = board;
  const realms = [...new Set([...board.realms, api.realm])].map((name) => [name, name]);
  const link = trouble ? badge('Not live', 'bad') : statuses.length > 0 ? badge('Live', 'good') : badge('Connecting', 'plain');
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = (event) => session.switchRealm(event.target.value);
  return h('header', {},
    brand,
    h('nav', { 'aria-label': 'Sections' }, Object.entries(SECTIONS).map(([view, label]) =>
      h('a', { href: address({ view }), 'aria-current': view === section && 'page' }, label))),
    h('div.search', { role: 'search' }, form('', search,
      h('input', {
        name: 'find', type: 'search', required: true, 'aria-label': 'Find a player by name or id, or a match by id', placeholder: 'Player or match',
        autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false',
      }),
      h('button', {}, 'Find'))),
    h('div.tools', {},
      h('span', { id: 'link', role: 'status' }, link),
      select('Realm', realms, api.realm, { id: 'realm', onchange }),
      key.name && board.actions.button(announceAct),
      button('Sign out', () => session.signOut(), { title: key.name && `Signed in with the key ${key.name}: ${key.scopes.join(', ')}` })));
}

/** @param {Record<string, string>} values */
function search(values) {
  const place = address({ find: values.find.trim(), view: 'players' });
  if (location.hash === place) dispatchEvent(new HashChangeEvent('hashchange')); // the same search, afresh
  else location.hash = place;
}
