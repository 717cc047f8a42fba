// Redis, the journal and the processes.

import { h } from '../ui/dom.js';
import { count, duration, number } from './format.js';
import { memory } from './health.js';
import { liveChart } from './live-chart.js';
import { badge, below, card, facts, muted, pageHeading, table } from './widgets.js';

/** @typedef {import('./types.js').Status} Status */

/**
 * @param {import('./board.js').Board} board
 * @returns {import('./board.js').Page}
 */
export const systemPage = (board) => ({
  title: 'System',
  section: 'system',
  readings: () => [],
  view: (status) => [
    pageHeading('System'),
    h('div.pair', {}, redis(status, board.statuses), journal(status, board.statuses), gateways(status), matchers(status)),
  ],
});

/**
 * @param {Status} status
 * @param {Status[]} statuses
 */
function redis(status, statuses) {
  const { usedBytes, full, refusal } = status.redis;
  return card('redis', 'Redis',
    facts({
      Address: status.shard,
      State: refusal ? badge('refuses to write', 'bad') : full ? badge('full', 'bad') : badge('serving', 'good'),
      Memory: usedBytes > 0 ? memory(status).join(', ') : 'This Redis does not say. The embedded one never does, nor one that forbids INFO.',
    }),
    usedBytes > 0 && liveChart(statuses, 'Memory', 'MiB', { used: (then) => then.redis.usedBytes / 2 ** 20 }));
}

/**
 * @param {Status} status
 * @param {Status[]} statuses
 */
const journal = ({ history, eventsWaiting }, statuses) =>
  card('journal', 'Journal',
    facts({
      History: history ? history.database || 'Not reached yet' : 'There is none, because the config has no history.url.',
      Lag: history && `${duration(history.lagMs)}. A second or two is normal.`,
      Backend: eventsWaiting ? `It has yet to take ${count(eventsWaiting, 'event')}.` : 'No event waits for it.',
    }),
    history && liveChart(statuses, 'The history’s lag', 'seconds', { lag: (then) => then.history && then.history.lagMs / 1000 }));

/** @param {import('./types.js').Process} process */
const identity = ({ id, name, config }) => [[name, below(id)], h('code', {}, config)];

/** @param {Status} status */
function gateways({ gateways: all, now }) {
  const rows = all.map((gateway) => ({ key: gateway.id, cells: [
    ...identity(gateway),
    number(gateway.players),
    [gateway.draining ? badge('draining', 'warn') : badge('serving', 'good'), below(`seen ${duration(now - gateway.seen)} ago`)],
  ] }));
  return card('gateways', 'Gateways', rows.length > 0 ? table('Gateways', ['Gateway', 'Config', 'Connected', 'State'], rows) : muted('No gateway has reported.'));
}

/** @param {Status} status */
function matchers({ matchers: all, queues }) {
  const rows = all.map((matcher) => {
    const led = queues.filter((queue) => queue.leader === matcher.id).map((queue) => queue.mode);
    return { key: matcher.id, cells: [...identity(matcher), led.join(', ') || badge('standby', 'plain')] };
  });
  return card('matchers', 'Matchers', rows.length > 0 ? table('Matchers', ['Matcher', 'Config', 'Leads'], rows) : muted('No matcher is running.'));
}
