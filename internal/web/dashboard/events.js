// A player's events, as sentences.

import { duration, ratingChange, term } from './format.js';
import { changeOf } from './outcome.js';
import { badge, below, matchLink, quoted, when } from './widgets.js';

/** @typedef {import('./types.js').JournalEvent} JournalEvent */

/** @type {Record<string, (event: JournalEvent) => string>} */
const SENTENCES = {
  'ticket.create': (e) => `Queued for ${e.mode}`,
  'ticket.end': (e) => `${e.reason === 'matched' ? 'Was matched in' : 'Left the queue of'} ${e.mode} after ${duration(e.waitMs ?? 0)}`,
  'match.offer': () => 'Was offered a match',
  'match.decline': () => 'Declined a match',
  'match.lapse': () => 'Did not answer a ready check',
  'match.abort': () => 'The ready check was called off',
  'match.start': () => 'The game started',
  'match.cancel': () => 'The game was called off',
  'match.backfill': () => 'Joined a running game',
  'match.leave': () => 'Left a running game',
  'match.report': () => 'Reported a result',
  'match.finish': (e) => (e.ending === 'voided' ? 'The game was voided' : 'The game ended'),
  'match.revert': () => 'A result was reverted',
  'rating.change': (e) => `Their rating in ${e.pool} was changed`,
  'player.lock': (e) => `Locked out of the queue ${term(e.until)}`,
  'player.unlock': () => 'The lock was cleared',
  'player.kick': () => 'Kicked',
  'player.ban': (e) => `Banned ${term(e.until)}`,
  'player.unban': () => 'The ban was lifted',
  'player.mute': (e) => `Muted ${term(e.until)}`,
  'player.unmute': () => 'The mute was lifted',
  'player.update': () => 'Their attributes were set',
  'room.close': () => 'Their room was closed',
  'realm.announce': () => 'Was sent a message',
};

export const EVENT_COLUMNS = ['When', 'What'];

/**
 * @param {JournalEvent} event
 * @param {string} playerId
 * @returns {import('./widgets.js').Row}
 */
export function eventRow(event, playerId) {
  const change = changeOf(event, playerId);
  const detail = event.text ?? (event.reason === 'matched' ? undefined : event.reason);
  const remarks = [detail && quoted(detail), change && ratingChange(change), event.matchId && matchLink(event.matchId), event.actor && `by ${event.actor}`];
  return { key: event.id, cells: [when(event.at), [
    SENTENCES[event.type]?.(event) ?? event.type, // a newer gateway may have more types
    event.undone && badge('undone by a failover', 'warn'),
    below(...remarks.filter(Boolean).flatMap((remark, i) => [i > 0 && ' · ', remark])),
  ]] };
}
