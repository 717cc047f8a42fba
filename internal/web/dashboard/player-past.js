// What the history has on a player: their rating over time, their games, their locks and all their events.

import { select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { lineChart } from './chart.js';
import { EVENT_COLUMNS, eventRow } from './events.js';
import { NONE, ratingChange } from './format.js';
import { changeOf, endingText, gamesIn, placing, revertButton } from './outcome.js';
import { PAGE_SIZE, Pager } from './pager.js';
import { Reading } from './reading.js';
import { below, card, lineUp, matchLink, muted, pageButtons, quoted, table, when } from './widgets.js';

/** @typedef {import('./types.js').JournalEvent} JournalEvent */

const RESULTS = { type: 'match.finish,match.revert,rating.change', limit: 200 };
const SANCTIONS = { type: 'player.lock,player.unlock,player.kick,player.ban,player.unban,player.mute,player.unmute' };

export class PlayerPast {
  /**
   * @param {import('./board.js').Board} board
   * @param {string} id
   */
  constructor(board, id) {
    const path = ['players', id, 'history'];
    this.board = board;
    this.id = id;
    /** @type {Reading<import('./types.js').Paged<JournalEvent>>} */
    this.results = new Reading(board.draw, () => board.api.get(path, RESULTS), Infinity);
    /** @type {Pager<JournalEvent>} */
    this.sanctions = new Pager(board, path, SANCTIONS, Infinity);
    /** @type {Pager<JournalEvent>} */
    this.events = new Pager(board, path, {}, Infinity);
    // Those three cost more, so they are read only when the id of the player's newest event changes, or after a failure.
    const lists = [this.results, this.sanctions, this.events];
    /** @type {Reading<string>} */
    this.newest = new Reading(board.draw, async () => {
      const newest = (await board.api.get(path, { limit: 1 })).items[0]?.id ?? '';
      for (const list of lists) {
        if (newest !== this.newest.value) list.outdated = true;
        list.poll();
      }
      return newest;
    });
    this.gamesPage = 0;
    this.pool = '';
  }

  /** The name in their last game, since Redis forgets that of a player who has left. */
  lastName() {
    const players = (this.results.value?.items ?? []).flatMap(({ match }) => match?.teams.flatMap((team) => team.players ?? []) ?? []);
    return players.find((player) => player.id === this.id)?.data?.name;
  }

  view() {
    return this.newest.view(() => [
      h('div.pair', { key: 'past' },
        card('rating-chart', 'Rating over time', this.results.view(({ items }) => this.ratingChart(items))),
        this.list('sanctions', 'Locks and sanctions', this.sanctions, 'The history has no lock, mute, kick or ban of theirs.')),
      card('played', 'Games', this.results.view((page) => this.games(page))),
      this.list('events', 'All events', this.events, 'The history has nothing on them.'),
    ]);
  }

  /**
   * @param {string} id
   * @param {string} title
   * @param {Pager<JournalEvent>} pager
   * @param {string} empty
   */
  list(id, title, pager, empty) {
    return card(id, title, pager.table(title, empty, EVENT_COLUMNS, (event) => eventRow(event, this.id)));
  }

  /** @param {JournalEvent[]} events Newest first. */
  ratingChart(events) {
    const changes = events.flatMap((event) => {
      const change = !event.undone && changeOf(event, this.id);
      return change ? [{ ...change, at: event.at, pool: event.pool ?? '' }] : [];
    });
    if (changes.length === 0) return [muted('The history has no change of their rating.')];
    if (!changes.some(({ pool }) => pool === this.pool)) this.pool = changes[0].pool;
    const pools = [...new Set(changes.map(({ pool }) => pool))].sort().map((pool) => [pool, pool]);
    const shown = changes.filter(({ pool }) => pool === this.pool).reverse();
    const to = shown[shown.length - 1].at;
    // The line begins a little before the first change, at the rating that it started from.
    const from = shown[0].at - Math.max(10000, (to - shown[0].at) / shown.length);
    const points = [{ at: from, value: shown[0].before.rating }, ...shown.map(({ at, after }) => ({ at, value: after.rating }))];
    /** @param {{target: HTMLSelectElement}} event */
    const onchange = (event) => {
      this.pool = event.target.value;
      this.board.draw();
    };
    return [
      pools.length > 1 && h('div.choices', {}, select('Mode or pool', pools, this.pool, { name: 'pool', onchange })),
      lineChart({ title: 'Rating', unit: this.pool, from, to, axis: 'fit', series: [{ name: this.pool, points }] }),
    ];
  }

  /** @param {import('./types.js').Paged<JournalEvent>} results */
  games({ items, next }) {
    const games = gamesIn(items);
    if (games.length === 0) return [muted(next ? 'Their recent events have no game. Any older ones are under All events.' : 'The history has no game of theirs.')];
    const end = (this.gamesPage + 1) * PAGE_SIZE;
    const rows = games.slice(end - PAGE_SIZE, end).map((game) => ({ key: game.id, cells: [
      [matchLink(game.id), below(quoted(game.mode))], when(game.at), ...this.resultCells(game), lineUp(game), revertButton(this.board, game),
    ] }));
    return [
      table('Games', ['Match', 'Ended', 'Result', 'Rating', 'Players', 'Action'], rows),
      next && end >= games.length && muted('Any older games are under All events.'),
      pageButtons('Games', this.gamesPage, end < games.length, (by) => {
        this.gamesPage += by;
        this.board.draw();
      }),
    ];
  }

  /** @param {import('./types.js').MatchStatus} game */
  resultCells(game) {
    const team = game.teams.findIndex(({ players }) => players?.some((player) => player.id === this.id));
    const change = changeOf(game, this.id);
    const result = game.leavers?.includes(this.id) ? 'Left early' : game.ranks && team >= 0 ? placing(game.ranks, team) : endingText(game.ending);
    return [result, change ? ratingChange(change) : NONE];
  }
}
