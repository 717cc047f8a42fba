// How a whole realm stands: its totals, and what is amiss.

import { h } from '../ui/dom.js';
import { bytes, count, duration, NONE, number } from './format.js';

/** @typedef {import('./types.js').Status} Status */

// These are where the alerts in deploy/monitoring begin.
const FILLING_UP = 0.75;
const BEHIND_MS = 60000;

/** @param {Status} status */
export function warnings({ gateways, matchers, queues, redis, history }) {
  const configs = [...new Set([...gateways, ...matchers].map((process) => process.config))].sort();
  const unled = queues.filter((queue) => !queue.leader).map((queue) => queue.mode);
  const isFilling = redis.maxBytes > 0 && redis.usedBytes > FILLING_UP * redis.maxBytes;
  return [
    redis.refusal && `Redis refuses to write, so nothing can change: ${redis.refusal}`,
    redis.full && 'Redis is full. Sign-ins, rooms and tickets are refused until memory is freed or maxmemory is raised.',
    !redis.full && isFilling && 'Redis has used over 75% of its memory. At 90%, new players are turned away.',
    history && history.lagMs > BEHIND_MS && 'The history is over a minute behind. Play goes on, but the charts and the players’ pasts lack the newest events.',
    configs.length > 1 && `The processes have different configs (${configs.join(', ')}). Outside a rollout, one has missed or refused a change.`,
    unled.length === 1 && `Mode ${unled[0]} has no leader, so it makes no matches. It needs a matcher whose config has it.`,
    unled.length > 1 && `Modes ${unled.join(', ')} have no leader, so they make no matches. They need a matcher whose config has them.`,
  ].map((note) => note && h('p.note.warn', {}, note));
}

/**
 * Redis's memory, as a figure and a remark on it.
 * @param {Status} status
 */
export function memory({ redis: { usedBytes, maxBytes } }) {
  if (usedBytes === 0) return [NONE, 'this Redis does not say'];
  return [bytes(usedBytes), maxBytes > 0 ? `${number(100 * usedBytes / maxBytes)}% of ${bytes(maxBytes)}` : 'no limit is set'];
}

/**
 * How far the journal's readers are behind, as a figure and a remark on it.
 * @param {Status} status
 */
function lag({ history, eventsWaiting }) {
  const backlog = eventsWaiting && `the backend lacks ${count(eventsWaiting, 'event')}`;
  return history ? [duration(history.lagMs), backlog || 'to the history'] : [NONE, backlog || 'there is no history'];
}

/** @param {Status} status */
export function totals(status) {
  const tiles = {
    Players: [number(status.players), 'connected'],
    Rooms: [number(status.rooms), 'open'],
    Tickets: [number(status.queues.reduce((sum, queue) => sum + queue.size, 0)), 'waiting'],
    Games: [number(status.games), 'under way'],
    'Redis memory': memory(status),
    'Journal lag': lag(status),
  };
  return h('dl', { id: 'totals' }, Object.entries(tiles).map(([name, [figure, remark]]) =>
    h('div.card', {}, h('dt', {}, name), h('dd.figure', {}, figure), h('dd.below', {}, remark))));
}
