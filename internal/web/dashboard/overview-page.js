// The queues: all of a realm's, and one mode's.

import { h } from '../ui/dom.js';
import { pauseAct } from './acts.js';
import { histogram } from './chart.js';
import { duration, NONE, number, quality } from './format.js';
import { totals } from './health.js';
import { liveChart } from './live-chart.js';
import { waitsCard } from './waits.js';
import { badge, card, modeLink, muted, pageHeading, quoted, table } from './widgets.js';

/**
 * @typedef {import('./board.js').Board} Board
 * @typedef {import('./board.js').Page} Page
 * @typedef {import('./types.js').Queue} Queue
 */

/** @param {Queue} queue */
const state = ({ paused, leader }) => (paused ? badge('paused', 'warn') : leader ? badge('matching', 'good') : badge('no leader', 'bad'));

/**
 * @param {Board} board
 * @returns {Page}
 */
export function overviewPage(board) {
  const waits = waitsCard(board, '');
  /** @param {Queue} queue */
  const row = (queue) => ({ key: queue.mode, cells: [
    modeLink(queue.mode),
    state(queue),
    number(queue.size),
    ...[queue.meanWaitMs, queue.longestWaitMs].map((ms) => (queue.size > 0 ? duration(ms) : NONE)),
    number(queue.matchesPerMinute, 1),
    quality(queue.quality),
    board.actions.button(pauseAct(queue), 'pause'),
  ] });
  return {
    title: 'Overview',
    section: 'overview',
    readings: waits.readings,
    view: (status) => [
      h('h1.unseen', { tabindex: -1 }, 'Overview'),
      totals(status),
      waits.view(status),
      card('modes', 'Queues now', status.queues.length === 0 ? muted('The config has no modes, so there are no queues.')
        : table('Queues', ['Mode', 'State', 'Waiting', 'Mean wait', 'Longest wait', 'Matches/min', 'Quality', 'Action'], status.queues.map(row))),
    ],
  };
}

/**
 * @param {Board} board
 * @param {string} mode
 * @returns {Page}
 */
export function modePage(board, mode) {
  const waits = waitsCard(board, mode);
  /** @param {import('./types.js').Status} status */
  const queueIn = (status) => status.queues.find((queue) => queue.mode === mode);
  /** @type {(read: (queue: Queue) => number | undefined) => (status: import('./types.js').Status) => number | undefined} */
  const line = (read) => (status) => {
    const queue = queueIn(status);
    return queue && read(queue);
  };
  /** @param {Queue} queue */
  const live = (queue) => {
    const ofSample = queue.sampled ? ', from a sample' : '';
    return card('queue', 'The queue now',
      h('div.charts', {},
        liveChart(board.statuses, 'Waiting', 'tickets', { waiting: line((q) => q.size) }),
        liveChart(board.statuses, 'Wait so far', `seconds${ofSample}`, {
          mean: line((q) => q.meanWaitMs / 1000),
          longest: line((q) => q.longestWaitMs / 1000),
        }),
        liveChart(board.statuses, 'Recent quality', '1 is even teams', { quality: line((q) => q.quality || undefined) }, [0, 1]),
        histogram(queue.ratings, `tickets${ofSample}`)),
      muted('These lines begin when the dashboard is opened, and keep 10 minutes.'));
  };
  return {
    title: mode,
    section: 'overview',
    readings: waits.readings,
    view(status) {
      const queue = queueIn(status);
      return [
        pageHeading(quoted(mode), queue && state(queue), queue && h('div.buttons', {}, board.actions.button(pauseAct(queue), 'pause'))),
        waits.view(status),
        queue ? live(queue) : muted('The config has no such mode.'),
      ];
    },
  };
}
