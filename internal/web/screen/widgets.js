// The small pieces that several views share.

import { button, dialog, form } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { offers } from './settings.js';
import { label, t } from './texts.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('../ui/dom.js').Child} Child */
/** @typedef {{id: string, data?: {name?: string}, attributes?: Record<string, any>}} Someone */

/**
 * A titled part of the page. Its heading can take the focus when a control in it goes away.
 * @param {string} className
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export const panel = (className, title, ...children) =>
  h(`section.panel.stack.${className}`, { 'aria-label': title }, h('h2', { tabindex: -1 }, title), ...children);

/** @param {string} title */
export const heading = (title) => h('h1', { tabindex: -1 }, h('bdi', {}, title));

/**
 * A dialog that is a form, with a button to cancel it and one to send it.
 * @param {App} app
 * @param {string} title
 * @param {string} verb
 * @param {(values: Record<string, string>) => unknown} submit
 * @param {...(Child | Child[])} controls
 */
export function formDialog(app, title, verb, submit, ...controls) {
  const close = () => app.show(null);
  return dialog(title, close, form('stack', submit, ...controls,
    h('div.row.answers', {}, button(t('common.cancel'), close), h('button.primary', {}, verb))));
}

/** @typedef {[label: string, request: () => Promise<unknown>] | false | undefined} MenuItem */

/**
 * A button that opens a list of what can be done to a player. The list is made anew as the state changes.
 * @param {App} app
 * @param {Someone} player
 * @param {() => MenuItem[]} items
 */
export function manageButton(app, player, items) {
  const title = t('common.manage', { name: nameOf(player) });
  const close = () => app.show(null);
  const menu = () => dialog(title, close, h('div.stack.menu', {},
    items().map((item) => item && button(item[0], () => app.submit(item[1]()))),
    button(t('common.close'), close, { class: 'quiet' })));
  return button('⋯', () => app.show(menu), { class: 'quiet icon', 'aria-label': title, 'aria-haspopup': 'dialog' });
}

/**
 * A player in a list.
 * @param {Someone & {connected?: boolean}} player
 * @param {(string | false | undefined)[]} facts What to say under the name.
 * @param {...Child} controls
 */
export function playerRow(player, facts, ...controls) {
  const about = joined(facts);
  const shown = joined(Object.entries(player.attributes ?? {}).flatMap(([attribute, value]) => shownValues(attribute, value)));
  return h('li', { key: player.id, class: player.connected === false && 'away' },
    avatar(nameOf(player)),
    h('div.grow', {},
      h('strong.name', { title: nameOf(player) }, h('bdi', {}, nameOf(player))),
      about && h('small', {}, about),
      shown && h('small.name', { title: shown }, h('q', {}, h('bdi', {}, shown)))),
    player.connected === false && badge(t('common.away'), 'warn'),
    ...controls);
}

/**
 * Returns an attribute as texts. Only what the config offers has a label: the rest is as the player typed it.
 * @param {string} attribute
 * @param {unknown} value
 */
function shownValues(attribute, value) {
  return [value].flat().filter((item) => typeof item !== 'object').map(String).map((item) => (offers(attribute, item) ? label(item) : item));
}

/**
 * A code to read out, and a button that copies a link with it.
 * @param {App} app
 * @param {string} title
 * @param {'join' | 'party'} parameter
 * @param {string} code
 */
export function shareCode(app, title, parameter, code) {
  const link = `${location.origin}${location.pathname}${location.search}#${parameter}=${code}`;
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
      app.tell(t('common.copied'));
    } catch {
      app.tell(t('common.share', { link })); // a page over plain HTTP has no clipboard
    }
  };
  return h('div.row.spread.code', {}, h('output', { 'aria-label': title, dir: 'ltr' }, code), button(t('common.copyLink'), copy, { class: 'small' }));
}

/** The attributes of a field for a room's or a party's code. */
export const CODE_FIELD = { required: true, autocapitalize: 'characters', spellcheck: 'false', class: 'code-field', dir: 'ltr' };

/**
 * @param {string} title
 * @param {string} advice
 */
export const empty = (title, advice) => h('div.empty', {}, h('strong', {}, title), h('p', {}, advice));

/**
 * Stands in for what is still being fetched, or could not be.
 * @param {string} failure
 * @param {() => unknown} retry
 */
export const pending = (failure, retry) => (failure
  ? h('div.empty.stack', { role: 'alert' }, h('p', {}, failure), button(t('common.retry'), retry))
  : h('div.empty.row', { role: 'status' }, h('span.spinner'), t('common.loading')));

/**
 * @param {string} text
 * @param {'good' | 'warn' | 'gold'} [tone]
 */
export const badge = (text, tone) => h('span.badge', { key: text, class: tone }, text);

/** @param {unknown[]} facts Those that are not text are left out. */
export const joined = (facts) => facts.filter((fact) => fact && typeof fact === 'string').join(' · ');

/** @param {string} text */
export const commaList = (text) => text.split(',').map((item) => item.trim()).filter(Boolean);

/** @param {{data?: {name?: string}}} player */
export const nameOf = (player) => player.data?.name || t('common.player');

/**
 * Returns what to call a mode. A room or a game with none is a custom game.
 * @param {{modes: import('/client/index.js').Mode[]}} state
 * @param {string} [id]
 */
export const modeName = ({ modes }, id) => (id ? modes.find((mode) => mode.id === id)?.name || label(id) : t('common.custom'));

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
 * @param {number} at A time on the server's clock.
 * @param {{now(): number}} client
 */
export const secondsUntil = (at, client) => Math.max(0, Math.ceil((at - client.now()) / 1000));
