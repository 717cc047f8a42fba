import { lineChart } from './chart.js';

/** @typedef {import('./types.js').Status} Status */

const MINUTE = 60000;
/** Statuses further apart than this have an outage between them, which no line crosses. */
const GAP_MS = 10000;

/**
 * A chart of figures that the history does not have, from the statuses since the dashboard was opened.
 * @param {Status[]} statuses Oldest first.
 * @param {string} title
 * @param {string} unit
 * @param {Record<string, (status: Status) => number | undefined>} lines By name.
 * @param {number[]} [axis] Its bottom and top, if they are fixed.
 */
export function liveChart(statuses, title, unit, lines, axis) {
  const to = statuses[statuses.length - 1].now;
  const from = to - MINUTE * Math.max(1, Math.ceil((to - statuses[0].now) / MINUTE));
  const series = Object.entries(lines).map(([name, read]) => ({ name, points: statuses.map((status) => ({ at: status.now, value: read(status) })) }));
  return lineChart({ title, unit, from, to, series, axis, gapMs: GAP_MS, hasLegend: series.length > 1 });
}
