// The card with the history's waits and quality, by mode, role or region.

import { select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { legend, lineChart, MAX_SERIES } from './chart.js';
import { date, duration, NONE, number, quality } from './format.js';
import { Reading } from './reading.js';
import { card, muted, needsHistory, quoted, table } from './widgets.js';

/**
 * @typedef {import('./types.js').Waits} Waits
 * @typedef {import('./types.js').Figures} Figures
 * @typedef {import('./types.js').Status} Status
 */

const [MINUTE, HOUR] = [60000, 3600000];
/** A rate is taken over at least this long. Over less, that of a small game would only jump between none and many. */
const RATE_OVER_MS = 30000;
const PERIODS = Object.entries({ '15 minutes': HOUR / 4, hour: HOUR, '6 hours': 6 * HOUR, '24 hours': 24 * HOUR, '7 days': 168 * HOUR, '30 days': 720 * HOUR })
  .map(([name, ms]) => [String(ms), `Last ${name}`]);
/** @type {Record<string, string>} */
const SPLITS = { mode: 'Mode', role: 'Role', region: 'Region' };

/** The operator's choices, which last from page to page. */
const chosen = { period: String(HOUR), by: 'mode' };

/**
 * @param {import('./board.js').Board} board
 * @param {string} mode Empty for all.
 */
export function waitsCard(board, mode) {
  /** @type {Reading<Waits & {by: string}>} */
  const reading = new Reading(board.draw, async () => {
    const { by, period } = chosen;
    const { now, history } = board.statuses[board.statuses.length - 1];
    const to = now - (history?.lagMs ?? 0); // or the newest step would dip for want of events
    const waits = await board.api.get(['waits'], { from: to - Number(period), to, mode, by });
    reading.everyMs = Math.min(MINUTE, waits.stepMs) - 1000; // about once a step, since the poll comes up to 2 s late
    return { ...waits, by };
  });
  /** @type {(label: string, name: keyof chosen, options: string[][]) => import('../ui/dom.js').Child} */
  const choice = (label, name, options) => select(label, options, chosen[name], {
    name,
    onchange(/** @type {{target: HTMLSelectElement}} */ event) {
      chosen[name] = event.target.value;
      reading.read();
    },
  });
  return {
    /** @param {Status} status */
    readings: (status) => (status.history ? [reading] : []),
    /** @param {Status} status */
    view: (status) => card('waits', 'Waits and quality', !status.history ? needsHistory('Past waits and quality') : [
      h('div.choices', {}, choice('Period', 'period', PERIODS), choice('Split by', 'by', Object.entries(SPLITS))),
      ...reading.view(report),
    ]),
  };
}

/** @param {Waits & {by: string}} waits */
function report(waits) {
  const { groups, by, from, stepMs, sampled } = waits;
  const outcome = by === 'mode' ? 'ended' : `was matched with a ${by}`;
  if (groups.length === 0) {
    return [h('p.note.plain', {}, sampled ? `The realm is busy, so only a sample of its tickets was read. None of those ${outcome} here.` : `No ticket ${outcome} in this period.`)];
  }
  // Only a matched ticket has a role and a region.
  const hasUnmatched = by === 'mode';
  const columns = [SPLITS[by], 'Matched', ...(hasUnmatched ? ['Not matched'] : []), 'Median wait', '9 in 10 within', 'Quality'];
  const rows = groups.map(({ name, total }) => ({ key: name, cells: [
    quoted(name),
    number(total.matched),
    ...(hasUnmatched ? [number(total.unmatched)] : []),
    ...[total.medianWaitMs, total.p90WaitMs].map((ms) => (total.matched > 0 ? duration(ms) : NONE)),
    quality(total.quality),
  ] }));
  return [
    ...charts(waits),
    table('Waits and quality', columns, rows),
    muted(`The tickets that ended since ${date(from)}, in steps of ${duration(stepMs)}.`,
      groups.length > MAX_SERIES && ` The charts have the ${MAX_SERIES} busiest ${by}s.`,
      sampled && ' They are many, so the figures are estimated from a sample.'),
  ];
}

/** @param {Waits} waits */
function charts({ groups, from, stepMs }) {
  // In the order of their names, groups keep their colours when one overtakes another.
  const drawn = groups.slice(0, MAX_SERIES).sort((a, b) => a.name.localeCompare(b.name));
  const period = { from, to: from + stepMs * drawn[0].steps.length, gapMs: 5 * stepMs };
  /** @param {(step: Figures, i: number, steps: Figures[]) => number | undefined} read */
  const series = (read) => drawn.map(({ name, steps }) => ({
    name, points: steps.map(read).map((value, i) => ({ at: from + (i + 0.5) * stepMs, value })),
  }));
  const rate = series((_, i, steps) => {
    const recent = steps.slice(Math.max(0, i + 1 - Math.ceil(RATE_OVER_MS / stepMs)), i + 1);
    return recent.reduce((sum, step) => sum + step.matched, 0) * MINUTE / (recent.length * stepMs);
  });
  /** @param {'medianWaitMs' | 'p90WaitMs'} figure */
  const wait = (figure) => series((step) => (step.matched > 0 ? step[figure] / 1000 : undefined));
  return [
    legend(drawn.map(({ name }) => name)),
    h('div.charts', {},
      lineChart({ ...period, title: 'Matched', unit: 'tickets a minute', series: rate }),
      lineChart({ ...period, title: 'Median wait', unit: 'seconds', series: wait('medianWaitMs') }),
      lineChart({ ...period, title: '9 in 10 within', unit: 'seconds', series: wait('p90WaitMs') }),
      lineChart({ ...period, title: 'Quality', unit: '1 is even teams', axis: [0, 1], series: series((step) => step.quality) })),
  ];
}
