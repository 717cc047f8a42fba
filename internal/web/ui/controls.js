// The controls that the lobby screen and the dashboard share. They hold no words and no style of their own.

import { h } from './dom.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./dom.js').Props} Props */

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} [props]
 */
export const button = (label, onclick, props = {}) => h('button', { type: 'button', key: label, onclick, ...props }, label);

/**
 * @param {string} label
 * @param {Props} props
 */
export const field = (label, props) => h('label.field', { key: label }, h('span', {}, label), h('input', { autocomplete: 'off', ...props }));

/**
 * @param {string} label
 * @param {string} name
 * @param {boolean} [checked]
 */
export const checkbox = (label, name, checked) => h('label.check', { key: name }, h('input', { type: 'checkbox', name, checked }), label);

/**
 * @param {string} label
 * @param {string[][]} options Pairs of a value and its label.
 * @param {string | undefined} chosen
 * @param {Props} props
 */
export const select = (label, options, chosen, props) =>
  h('label.field', { key: label }, h('span', {}, label),
    h('select', props, options.map(([value, text]) => h('option', { key: value, value, selected: value === chosen }, text))));

/**
 * @param {string} className
 * @param {(values: Record<string, string>, form: HTMLFormElement) => unknown} submit
 * @param {...(Child | Child[])} children
 */
export function form(className, submit, ...children) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const element = /** @type {HTMLFormElement} */ (event.target);
    submit(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(element))), element);
  };
  return h('form', { class: className, onsubmit }, ...children);
}

/**
 * A modal dialog, which holds the focus for as long as it is rendered.
 * @param {string} title
 * @param {(() => void) | null} dismiss What Escape does. Without it, the dialog stays.
 * @param {...(Child | Child[])} children
 */
export function dialog(title, dismiss, ...children) {
  /** @param {HTMLDialogElement} element */
  const open = (element) => element.isConnected && element.showModal();
  /** @param {{target: HTMLDialogElement}} event */
  const onclose = (event) => (dismiss ? dismiss() : open(event.target));
  return h('dialog', { key: title, 'aria-label': title, mount: open, onclose }, h('h2', {}, title), ...children);
}
