import { Reading } from './reading.js';
import { muted, pageButtons, table } from './widgets.js';

/** @typedef {import('../ui/dom.js').Child} Child */

export const PAGE_SIZE = 10;

/**
 * A place in a list that the API gives a page at a time.
 * @template T
 * @extends {Reading<import('./types.js').Paged<T>>}
 */
export class Pager extends Reading {
  /**
   * @param {import('./board.js').Board} board
   * @param {string[]} path
   * @param {import('./api.js').Query} [query]
   * @param {number} [everyMs]
   */
  constructor(board, path, query, everyMs) {
    super(board.draw, () => this.fetchPage(), everyMs);
    /** @param {string} cursor */
    this.fetchAt = (cursor) => board.api.get(path, { ...query, cursor, limit: PAGE_SIZE });
    /** @type {string[]} The cursors that led to this page. */
    this.cursors = [];
  }

  /**
   * Reads the page, or the one before it if it has emptied.
   * @returns {Promise<import('./types.js').Paged<T>>}
   */
  async fetchPage() {
    const cursor = this.cursors.at(-1);
    const page = await this.fetchAt(cursor ?? '');
    if (page.items.length > 0 || page.next || !cursor || cursor !== this.cursors.at(-1)) return page;
    this.cursors.pop();
    return this.fetchPage();
  }

  /** @param {number} by 1 for the next page, and -1 for the one before. */
  turn(by) {
    const next = this.value?.next;
    if (by < 0) this.cursors.pop();
    else if (next && next !== this.cursors.at(-1)) this.cursors.push(next);
    return this.read();
  }

  /**
   * @param {string} title
   * @param {string} empty What to say if the list has nothing.
   * @param {string[]} columns
   * @param {(item: T) => import('./widgets.js').Row} row
   */
  table(title, empty, columns, row) {
    return this.view(({ items, next }) => [
      items.length > 0 ? table(title, columns, items.map(row)) : muted(next ? 'There is nothing on this page, but the next goes further back.' : empty),
      pageButtons(title, this.cursors.length, Boolean(next), (by) => this.turn(by)),
    ]);
  }
}
