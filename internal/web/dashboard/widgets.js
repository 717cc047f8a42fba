// Small views that several pages use.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { date } from './format.js';

/**
 * @typedef {import('../ui/dom.js').Child} Child
 * @typedef {import('./types.js').Player} Player
 * @typedef {{key: string, cells: (Child | Child[])[]}} Row The key keeps the focus on its row while others come and go.
 */

/** @param {...Child} text */
export const muted = (...text) => h('p.muted', {}, ...text);

/** @param {...Child} text A second, smaller line. */
export const below = (...text) => h('span.below', {}, ...text);

/** @param {string} text Somebody else's text, which must not turn the words around it from right to left. */
export const quoted = (text) => h('bdi', {}, text);

/** @param {number} ms */
export const when = (ms) => h('time', { title: new Date(ms).toISOString() }, date(ms));

/**
 * @param {string} text
 * @param {'good' | 'warn' | 'bad' | 'plain'} tone
 */
export const badge = (text, tone) => h('span.badge', { key: text, class: tone }, text);

/** @param {string} name The stage of a room or a match. */
export const stage = (name) => badge(name, name === 'playing' ? 'good' : 'plain');

/**
 * The address of a page.
 * @param {Record<string, string>} place
 */
export const address = (place) => `#${new URLSearchParams(place).toString().replaceAll('+', '%20')}`;

/** @param {Player} player */
export const playerLink = ({ id, data }) => h('a', { key: id, href: address({ player: id }) }, quoted(data?.name || id));

/** @param {string} id */
export const matchLink = (id) => h('a.id', { href: address({ match: id }), 'aria-label': `Match ${id.slice(0, 8)}` }, id.slice(0, 8));

/** @param {string} mode */
export const modeLink = (mode) => h('a', { href: address({ mode }) }, mode);

/**
 * Links to some players. A crowd is cut short.
 * @param {Player[]} players
 */
export function names(players, most = 8) {
  return h('span.names', {}, players.slice(0, most).map(playerLink), players.length > most && h('span.muted', {}, `and ${players.length - most} more`));
}

/**
 * Who plays whom. The match's own page has every name.
 * @param {import('./types.js').Match} match
 */
export function lineUp({ teams }) {
  const sides = teams.flatMap(({ players }) => (players?.length ? [players] : []));
  if (sides.length > 3) return names(sides.flat(), 6);
  return h('span.names', {}, sides.flatMap((players, i) => [i > 0 && h('span.muted', {}, 'vs'), names(players, 4)]));
}

/**
 * The heading of a page, and what goes beside it.
 * @param {Child} title
 * @param {...Child} rest
 */
export const pageHeading = (title, ...rest) => h('div.heading', {}, h('h1', { tabindex: -1 }, title), ...rest);

/**
 * @param {string} id
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export const card = (id, title, ...children) => h('section.card', { id, key: id, 'aria-label': title }, h('h2', {}, title), ...children);

/** @param {Record<string, Child | Child[]>} values Those that are empty are left out. */
export const facts = (values) =>
  h('dl.facts', {}, Object.entries(values).flatMap(([name, value]) => (value ? [h('dt', { key: name }, name), h('dd', { key: name }, value)] : [])));

/**
 * A table, which a narrow screen shows as a list. The roles keep it a table for a screen reader even then.
 * @param {string} title
 * @param {string[]} columns
 * @param {Row[]} rows
 */
export const table = (title, columns, rows) =>
  h('table', { key: title, role: 'table', 'aria-label': title, class: columns.length > 2 && 'stacks' },
    h('thead', {}, h('tr', { role: 'row' }, columns.map((name) =>
      h('th', { role: 'columnheader' }, name === 'Action' ? h('span.unseen', {}, name) : name)))),
    h('tbody', {}, rows.map(({ key, cells }) =>
      h('tr', { key, role: 'row' }, cells.map((cell, i) => h('td', { role: 'cell', 'data-label': columns[i] }, cell))))));

/**
 * @param {string} title
 * @param {number} index Of the page, from 0.
 * @param {boolean} hasNext
 * @param {(by: number) => unknown} turn
 */
export function pageButtons(title, index, hasNext, turn) {
  /**
   * Unlike a disabled button, this keeps the focus at the end of the list.
   * @type {(label: string, by: number, works: boolean) => Child}
   */
  const turner = (label, by, works) =>
    button(label, () => works && turn(by), { 'aria-disabled': String(!works), 'aria-label': `${label} page of ${title}` });
  return (index > 0 || hasNext) &&
    h('div.buttons', {}, h('span.muted', { role: 'status' }, `Page ${index + 1}`), turner('Previous', -1, index > 0), turner('Next', 1, hasNext));
}

/** @param {string} what The subject of a sentence. */
export const needsHistory = (what) =>
  h('p.note.plain', {}, `${what} come from the history, and this realm has none. Set `, h('code', {}, 'history.url'), ' in the config, and restart the gateways.');
