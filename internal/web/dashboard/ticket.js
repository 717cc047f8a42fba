// Why a player's ticket waits.

import { h } from '../ui/dom.js';
import { count, duration, number, rating } from './format.js';
import { muted, table } from './widgets.js';

/**
 * @typedef {import('./types.js').Ticket} Ticket
 * @typedef {import('./types.js').Status} Status
 */

/**
 * @param {Ticket} ticket
 * @param {Status} status
 */
export const explanation = (ticket, { now, queues }) => [ticket, ...(ticket.otherModes ?? [])].map((inMode) => {
  const rows = inMode.rules.map(({ name, removes }, i) => ({ key: String(i), cells: [
    i === 0 ? `rating window of ±${rating(inMode.window)}` : name,
    [`${number(removes)} of ${count(inMode.others, 'ticket')}`, h('meter', { max: inMode.others, value: removes, 'aria-hidden': 'true' })],
  ] }));
  return h('div.about', { key: inMode.mode },
    h('h3', {}, `${inMode.mode}, for ${duration(now - inMode.since)}`),
    h('p.note.plain', {}, verdict(inMode, queues.find((queue) => queue.mode === inMode.mode))),
    inMode.others > 0 && table(`Rules of ${inMode.mode}`, ['Rule', 'Rules out'], rows),
    inMode.sampled && muted('The queue is long, so only a sample of it was compared.'));
});

/**
 * The first thing that stands between a ticket and a match.
 * @param {Ticket} ticket
 * @param {import('./types.js').Queue | undefined} queue
 */
function verdict({ searchable, matchable, others, candidatePlayers, playersNeeded, blockers }, queue) {
  if (queue?.paused) return 'The mode is paused.';
  if (!queue?.leader) return 'No matcher leads the mode.';
  if (!searchable) return 'It is held back: one of its players is not connected, or its last game failed to start.';
  if (matchable) return 'Nothing is in its way: a match can be made now.';
  if (blockers?.length) return `It would have a match without ${blockers.map((name) => (name === 'window' ? 'the rating window' : `the rule ${name}`)).join(', or without ')}.`;
  const needs = `It needs ${count(playersNeeded, 'more player')}`;
  if (others === 0) return `${needs}, and nobody else with its game version is waiting.`;
  if (candidatePlayers < playersNeeded) return `${needs}, and the rules leave ${candidatePlayers || 'none'} of those who wait.`;
  return `${needs}. The rules leave ${number(candidatePlayers)}, but they do not fit into teams with each other.`;
}
