// The page's words, in the studio's language. The keys and the English are in texts/en.yaml.

import { settings } from './settings.js';

/**
 * Returns a text with its placeholders filled in. A `count` picks the plural form.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  const form = typeof values.count === 'number' ? formats().plurals.select(values.count) : 'other';
  const text = settings.texts[`${key}.${form}`] ?? settings.texts[key];
  return text.replace(/\{(\w+)\}/g, (_, placeholder) => {
    const value = values[placeholder];
    return typeof value === 'number' ? number(value) : value;
  }).trim();
}

/**
 * Returns the first of these keys that has a text. The last must have one.
 * @param {...string} keys
 */
export const firstKey = (...keys) => keys.find((key) => key in settings.texts) ?? '';

/**
 * Returns what to call a name from the config, such as a role, a side, a region or a tier.
 * @param {string} id
 */
export const label = (id) => settings.texts[`name.${id}`] ?? id.charAt(0).toLocaleUpperCase(settings.language) + id.slice(1);

/** @param {number} value */
export const number = (value) => formats().numbers.format(value);

/** @param {string[]} items */
export const list = (items) => formats().lists.format(items);

/** @param {number} at Unix milliseconds. */
export const dateAndTime = (at) => formats().dates.format(at);

/**
 * Formats milliseconds as in "1:05".
 * @param {number} ms
 */
export function clock(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** @param {string} language */
const formatsFor = (language) => ({
  language,
  plurals: new Intl.PluralRules(language),
  numbers: new Intl.NumberFormat(language, { maximumFractionDigits: 0, useGrouping: false }),
  lists: new Intl.ListFormat(language),
  dates: new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short' }),
});

/** @type {ReturnType<typeof formatsFor> | undefined} */
let cached;

/** They are slow to make, and the page is drawn several times a second. */
function formats() {
  if (cached?.language !== settings.language) cached = formatsFor(settings.language);
  return cached;
}
