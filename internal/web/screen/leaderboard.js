// The page with a mode's leaderboard.

import { button, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { patiently } from './patiently.js';
import { explain } from './problems.js';
import { label, number, t } from './texts.js';
import { badge, empty, heading, modeName, nameOf, pending } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {{mode: string, view: string, season: number, cursor: string}} Selection */

const ROWS = 25;
/** The most ids that go into one query, so that it fits in a message however long they are. */
const IDS_PER_QUERY = 100;

/** The part of a leaderboard that is shown. */
export class Board {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    /**
     * A season of 0 is the current one.
     * @type {Selection}
     */
    this.selection = { mode: '', view: 'top', season: 0, cursor: '' };
    /** @type {import('/client/index.js').Leaderboard | null} */
    this.page = null;
    this.seasons = 1;
    this.failure = '';
  }

  /** @param {Partial<Selection>} changes */
  async load(changes) {
    const { state } = this.app;
    const selection = { ...this.selection, cursor: '', ...changes };
    if (!state.modes.some(({ id }) => id === selection.mode)) selection.mode = state.modes[0].id;
    Object.assign(this, { selection, page: null, failure: '' });
    this.app.draw();
    const outcome = await this.fetch(selection)
      .then((page) => ({ page, seasons: selection.season ? this.seasons : page.season }), (error) => ({ failure: explain(error) }));
    if (this.selection !== selection) return; // The player has asked for another meanwhile.
    Object.assign(this, outcome);
    this.app.draw();
  }

  /**
   * @private
   * @param {Selection} selection
   * @returns {Promise<import('/client/index.js').Leaderboard>}
   */
  async fetch({ mode, view, season, cursor }) {
    const { client, state, friends } = this.app;
    const me = state.playerId ?? '';
    const ask = (/** @type {object} */ part) => patiently(() => client.getLeaderboard({ mode, season: season || undefined, limit: ROWS, ...part }));
    if (view !== 'friends') return ask(view === 'around' ? { around: me } : { cursor: cursor || undefined });
    const ids = [me, ...friends.all.map(({ id }) => id)];
    const pages = [];
    while (ids.length > 0) pages.push(await ask({ players: ids.splice(0, IDS_PER_QUERY) }));
    return { ...pages[0], items: pages.flatMap(({ items }) => items ?? []).sort((a, b) => a.rank - b.rank) };
  }
}

/** @param {App} app */
export function leaderboard(app) {
  const { board } = app;
  const { mode, view, season } = board.selection;
  /**
   * @param {string} name
   * @param {(value: string) => Partial<Selection>} change
   */
  const choosing = (name, change) => ({ name, onchange: (/** @type {{target: HTMLSelectElement}} */ { target }) => board.load(change(target.value)) });
  const views = [['top', t('board.top')], ['around', t('board.around')], ...(app.friends.all.length > 0 ? [['friends', t('board.friends')]] : [])];
  const seasons = Array.from({ length: board.seasons }, (_, i) => [String(i === 0 ? 0 : board.seasons - i), t('board.seasonNumber', { number: board.seasons - i })]);
  return [
    heading(t('board.title')),
    h('section.panel.stack.board', {},
      h('div.row.fields', {},
        select(t('common.mode'), app.career.ratedModes().map(({ id }) => [id, modeName(app.state, id)]), mode, choosing('mode', (id) => ({ mode: id, season: 0 }))),
        select(t('board.show'), views, view, choosing('view', (id) => ({ view: id }))),
        seasons.length > 1 && select(t('board.season'), seasons, String(season), choosing('season', (id) => ({ season: Number(id) })))),
      board.page ? rows(app, board.page) : pending(board.failure, () => board.load({}))),
  ];
}

/**
 * @param {App} app
 * @param {import('/client/index.js').Leaderboard} page
 */
function rows({ board, state }, { items, next, ranked }) {
  if (!items?.length) return empty(t('board.empty'), t('board.emptyAdvice'));
  const { view, cursor } = board.selection;
  return [
    h('table', { 'aria-label': t('board.title') },
      h('thead', {}, h('tr', {}, [t('board.rank'), t('common.player'), t('career.rating'), t('board.games')].map((title) => h('th', { key: title, scope: 'col' }, title)))),
      h('tbody', {}, items.map((row) => h('tr', { key: row.playerId, 'aria-current': row.playerId === state.playerId && 'true' },
        h('td', {}, number(row.rank)),
        h('th', { scope: 'row' }, h('div.row', {}, h('bdi.name', {}, nameOf(row)), row.tier && badge(label(row.tier), 'gold'))),
        h('td', {}, number(row.rating)),
        h('td', {}, number(row.games)))))),
    h('div.row', {},
      h('small.grow', {}, t('board.ranked', { count: ranked })),
      cursor && button(t('board.first'), () => board.load({}), { class: 'small' }),
      view === 'top' && next && button(t('board.next'), () => board.load({ cursor: next }), { class: 'small' })),
  ];
}
