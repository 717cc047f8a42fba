// Charts. The marks are SVG that stretches to any size, and the labels are HTML around it, so they keep theirs.

import { h } from '../ui/dom.js';
import { number, rating, tick } from './format.js';

/**
 * @typedef {import('../ui/dom.js').Child} Child
 * @typedef {{at: number, value: number | undefined}} Point A point without a value is passed over.
 * @typedef {{name: string, points: Point[]}} Series
 */

/** The SVG is this many units wide and high. */
const SIZE = 1000;

/** How many lines have a colour and a dash of their own in chart.css. */
export const MAX_SERIES = 6;

/**
 * The least round number that is not below a value. It is even, so that the middle tick is round too.
 * @param {number} value
 */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 2)));
  return power * ([2, 4, 6, 8].find((step) => step * power >= value) ?? 10);
}

/**
 * Round ends for an axis that need not begin at zero.
 * @param {number[]} values
 */
function around(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const unit = ceiling((most - least) / 2) / 2;
  const bottom = Math.floor(least / unit) * unit;
  return [bottom, bottom + 2 * unit * Math.max(1, Math.ceil((most - bottom) / (2 * unit)))];
}

/**
 * @param {{title: string, unit: string, summary: string, axis: number[], ticks: string[], blank?: string | false}} chart
 *   The summary is for a screen reader, and the axis has the values of the bottom and the top.
 * @param {Child[]} marks
 * @param {Child} [key]
 */
function figure({ title, unit, summary, axis: [bottom, top], ticks, blank }, marks, key) {
  /** @param {number} value */
  const label = (value) => (Math.abs(value) < 1e4 ? number(value, 1) : value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 }));
  return h('figure', { key: title },
    h('figcaption', {}, title, ' ', h('span.muted', {}, `(${unit})`)),
    h('div.plot', { role: 'img', 'aria-label': `${title}: ${blank || summary}` },
      h('div.y-axis', {}, [top, (top + bottom) / 2, bottom].map((value) => h('span', {}, label(value)))),
      h('svg', { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: 'none' },
        h('path.grid', { d: [0, SIZE / 2, SIZE].map((y) => `M0 ${y}H${SIZE}`).join('') }), marks),
      blank && h('p.blank', {}, blank),
      h('div.x-axis', {}, ticks.map((text) => h('span', {}, text)))),
    key);
}

/** @param {string[]} names Of the series, in order. */
export const legend = (names) => h('ul.legend', {}, names.map((name, i) => h('li', { class: `series-${i}` }, h('bdi', {}, name))));

/**
 * Draws values over time. Pointing at a dot shows its value.
 * @param {object} chart
 * @param {string} chart.title
 * @param {string} chart.unit
 * @param {number} chart.from
 * @param {number} chart.to
 * @param {Series[]} chart.series
 * @param {number} [chart.gapMs] No line joins points that are further apart.
 * @param {number[] | 'fit'} [chart.axis] By default it runs from zero to a round number.
 * @param {boolean} [chart.hasLegend]
 */
export function lineChart({ title, unit, from, to, series, gapMs = Infinity, axis, hasLegend }) {
  const known = series.map(({ points }) => points.flatMap(({ at, value }) => (value === undefined ? [] : [{ at, value }])));
  const values = known.flat().map((point) => point.value);
  const [bottom, top] = axis === 'fit' ? around(values) : axis ?? [0, ceiling(Math.max(0, ...values))];
  /** @param {{at: number, value: number}} point */
  const place = ({ at, value }) => `${Math.round(SIZE * (at - from) / (to - from))} ${Math.round(SIZE * (top - value) / (top - bottom))}`;
  const lines = known.map((points, i) => {
    const joined = points.map((point, j) => j > 0 && point.at - points[j - 1].at <= gapMs);
    return h('g', { class: `series-${i}` },
      h('path.line', { d: points.map((point, j) => `${joined[j] ? 'L' : 'M'}${place(point)}`).join('') }),
      points.map((point, j) => h('path', { class: joined[j] || joined[j + 1] ? 'dot' : 'dot alone', d: `M${place(point)}h0.01` },
        h('title', {}, `${series[i].name}: ${number(point.value, 2)} at ${tick(point.at, (to - from) / 10)}`))));
  });
  const summary = known.flatMap((points, i) => {
    const own = points.map((point) => point.value);
    if (own.length === 0) return [];
    return [`${series[i].name} is between ${number(Math.min(...own), 2)} and ${number(Math.max(...own), 2)}, and last ${number(own[own.length - 1], 2)}`];
  }).join('; ');
  const ticks = [from, (from + to) / 2, to].map((at) => tick(at, to - from));
  return figure({ title, unit, summary, axis: [bottom, top], ticks, blank: values.length === 0 && 'Nothing to show yet' },
    lines.reverse(), hasLegend && legend(series.map(({ name }) => name)));
}

/**
 * Draws how many tickets wait at each rating.
 * @param {import('./types.js').Spread | undefined} spread
 * @param {string} unit
 */
export function histogram(spread, unit) {
  const title = 'Ratings';
  if (!spread) return figure({ title, unit, summary: '', axis: [0, 2], ticks: [], blank: 'Nobody is waiting' }, []);
  const { lowest, median, highest, histogram: counts } = spread;
  const [top, width, isFlat] = [ceiling(Math.max(...counts)), SIZE / counts.length, lowest === highest];
  /** @param {number} share */
  const ratingAt = (share) => rating(lowest * (1 - share) + highest * share);
  const bars = counts.map((tickets, i) => tickets > 0 &&
    h('rect.bar', { x: isFlat ? (SIZE - width) / 2 : i * width, y: SIZE * (1 - tickets / top), width: width * 0.9, height: SIZE * tickets / top },
      h('title', {}, `${ratingAt(i / counts.length)} to ${ratingAt((i + 1) / counts.length)}: ${number(tickets)}`)));
  const summary = `from ${rating(lowest)} to ${rating(highest)}, with a median of ${rating(median)}`;
  return figure({ title, unit, summary, axis: [0, top], ticks: isFlat ? ['', rating(lowest), ''] : [0, 0.5, 1].map(ratingAt) }, bars);
}
