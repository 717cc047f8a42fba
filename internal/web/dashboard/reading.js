import { h } from '../ui/dom.js';
import { causeOf } from './api.js';
import { muted } from './widgets.js';

/** @typedef {import('../ui/dom.js').Child} Child */

/**
 * Something that a page reads from the API again and again. Each fails by itself, so a history that is down
 * leaves the rest of the page working.
 * @template T
 */
export class Reading {
  /**
   * @param {() => void} changed Called after each answer or failure.
   * @param {() => Promise<T>} fetchValue
   * @param {number} [everyMs] The least time from an answer to the next request. A failure is tried again at the next poll.
   */
  constructor(changed, fetchValue, everyMs = 0) {
    this.changed = changed;
    this.fetchValue = fetchValue;
    this.everyMs = everyMs;
    /** @type {T | undefined} The last answer. It outlasts a failure. */
    this.value = undefined;
    this.failure = '';
    this.due = 0;
    this.busy = false;
    /** Set this to have it read at the first poll that finds no request under way. */
    this.outdated = false;
    /** Counts the requests. Of those that overlap, only the latest may change the value. */
    this.requests = 0;
  }

  /** Reads again if that is due. */
  poll() {
    if (!this.busy && (this.outdated || performance.now() >= this.due)) this.read();
  }

  async read() {
    const request = ++this.requests;
    this.busy = true;
    this.outdated = false;
    const { value, failure } = await this.fetchValue().then(
      (value) => ({ value, failure: '' }),
      (error) => ({ value: this.value, failure: causeOf(error) }));
    if (request !== this.requests) return;
    this.busy = false;
    this.value = value;
    this.failure = failure;
    this.due = failure ? 0 : performance.now() + this.everyMs;
    this.changed();
  }

  /**
   * @param {(value: T) => Child[]} show
   * @returns {Child[]} The value, under the cause if the last request failed.
   */
  view(show) {
    const failure = this.failure && h('p.note.bad', {}, this.failure, this.value === undefined ? '' : ' What follows may be out of date.');
    return this.value === undefined ? [failure || muted('Loading…')] : [failure, ...show(this.value)];
  }
}
