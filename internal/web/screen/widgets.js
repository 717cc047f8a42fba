// The small pieces that several screens share.

import { h } from '../ui/dom.js';

export * from '../ui/controls.js';

/**
 * @param {string} title
 * @param {string} advice
 */
export const empty = (title, advice) => h('div.empty', {}, h('strong', {}, title), h('p', {}, advice));

/**
 * @param {string} label
 * @param {string | number} value
 */
export const stat = (label, value) => h('div.stat', { key: label }, h('span', {}, label), h('strong', {}, value));

/**
 * @param {string} text
 * @param {'good' | 'warn' | 'gold'} [tone]
 */
export const badge = (text, tone) => h('span.badge', { key: text, class: tone }, text);

/** @param {{data?: {name?: string}}} player */
export const nameOf = (player) => player.data?.name || 'Player';

/**
 * Returns what to call a mode: its name, or else its id.
 * @param {{modes: import('/client/index.js').Mode[]}} state
 * @param {string} [id]
 */
export const modeName = ({ modes }, id = '') => modes.find((mode) => mode.id === id)?.name || id;

/**
 * A tile with an initial, in a colour that follows from the name.
 * @param {string} name
 */
export function avatar(name) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0) % 6;
  return h('span.avatar', { 'data-hue': hue, 'aria-hidden': 'true' }, letters.find((letter) => /[\p{L}\p{N}]/u.test(letter)) ?? '?');
}

/**
 * Formats milliseconds as in "1:05".
 * @param {number} ms
 */
export function clock(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/**
 * @param {number} at A time on the server's clock.
 * @param {{now(): number}} client
 */
export const secondsUntil = (at, client) => Math.max(0, Math.ceil((at - client.now()) / 1000));
