// Figures and times, as text.

/** What stands for a figure that there is none of. */
export const NONE = '–';

/**
 * @param {number} value
 * @param {number} [decimals]
 */
export const number = (value, decimals = 0) =>
  value.toLocaleString('en', { maximumFractionDigits: decimals, notation: Math.abs(value) < 1e9 ? 'standard' : 'scientific' });

/**
 * Some rating systems count in tens, and others in thousands.
 * @param {number} value
 */
export const rating = (value) => number(value, Math.abs(value) < 100 ? 1 : 0);

/** @param {import('./types.js').Change} change */
export const ratingChange = ({ before, after }) => `${rating(before.rating)} → ${rating(after.rating)}`;

/** @param {number | undefined} value */
export const quality = (value) => (value ? value.toFixed(2) : NONE);

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.max(0, ms) / 1000;
  if (seconds < 120) return `${number(seconds, seconds < 10 ? 1 : 0)} s`;
  return seconds < 7200 ? `${number(seconds / 60, 1)} min` : `${number(seconds / 3600, 1)} h`;
}

/** @param {number} n */
export function bytes(n) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, n)) / 10));
  return `${number(n / 1024 ** power, 1)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** @param {number} ms */
export const clock = (ms) => new Date(ms).toLocaleTimeString();

/** @param {number} ms */
export function date(ms) {
  const then = new Date(ms);
  const year = then.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return then.toLocaleString(undefined, { year, month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
}

/** @param {number | undefined} until */
export const term = (until) => (until ? `until ${date(until)}` : 'for good');

/**
 * A time, as exact as an axis that covers so long needs it.
 * @param {number} ms
 * @param {number} spanMs
 */
export function tick(ms, spanMs) {
  const HOUR = 3600000;
  if (spanMs < HOUR / 6) return clock(ms);
  if (spanMs > 72 * HOUR) return new Date(ms).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
  return new Date(ms).toLocaleTimeString(undefined, { weekday: spanMs > 12 * HOUR ? 'short' : undefined, hour: 'numeric', minute: '2-digit' });
}
