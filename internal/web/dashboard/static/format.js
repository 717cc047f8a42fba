/**
 * @param {number} value
 * @param {number} [decimals]
 */
export const number = (value, decimals = 0) =>
  value.toLocaleString("en", { maximumFractionDigits: decimals, notation: Math.abs(value) < 1e9 ? "standard" : "scientific" });

/**
 * Some rating systems count in tens, and others in thousands.
 * @param {number} value
 */
export const rating = (value) => number(value, Math.abs(value) < 100 ? 1 : 0);

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.max(0, ms) / 1000;
  return seconds < 120 ? `${number(seconds, seconds < 10 ? 1 : 0)} s` : `${number(seconds / 60, 1)} min`;
}

/** @param {number} ms */
export const clock = (ms) => new Date(ms).toLocaleTimeString();

/** @param {number} ms */
export const date = (ms) => new Date(ms).toLocaleString();
