import { render } from '../ui/dom.js';
import { Actions } from './action.js';
import { Api, causeOf, statusOf } from './api.js';
import { frame } from './frame.js';
import { gamesPage } from './games-page.js';
import { matchPage } from './match-page.js';
import { modePage, overviewPage } from './overview-page.js';
import { playerPage } from './player-page.js';
import { playersPage } from './players-page.js';
import { systemPage } from './system-page.js';

/**
 * @typedef {import('./types.js').Status} Status
 *
 * @typedef {object} Page
 * @property {string} title
 * @property {'overview' | 'players' | 'games' | 'system'} section Where the navigation shows it to be.
 * @property {(status: Status) => {poll: () => void, read: () => unknown}[]} readings What it needs now, beside the status.
 * @property {(status: Status) => import('../ui/dom.js').Child[]} view
 */

const EVERY_MS = 2000;
const KEEP_MS = 10 * 60000;

/**
 * @param {Board} board
 * @param {URLSearchParams} place
 * @returns {Page}
 */
function pageAt(board, place) {
  const { player, match, mode, find, view } = Object.fromEntries(place);
  if (player) return playerPage(board, player);
  if (match) return matchPage(board, match);
  if (mode) return modePage(board, mode);
  if (find || view === 'players') return playersPage(board, find);
  if (view === 'games') return gamesPage(board);
  return view === 'system' ? systemPage(board) : overviewPage(board);
}

/** The live view of one realm under one key. Once it is closed, no late answer reaches the page. */
export class Board {
  /**
   * @param {string} key
   * @param {string} realm Empty for the first.
   * @param {{signOut: (cause?: string) => void, switchRealm: (realm: string) => void, nameRealm: (realm: string) => void}} session
   */
  constructor(key, realm, session) {
    this.api = new Api(key, realm);
    this.session = session;
    this.actions = new Actions(this);
    /** @type {import('./types.js').Key} */
    this.key = { name: '', scopes: [] };
    /** @type {string[]} */
    this.realms = [];
    /** @type {string[]} The realms that were down when the board chose one by itself. */
    this.passedOver = [];
    /** @type {Status[]} Those of the last minutes, oldest first. */
    this.statuses = [];
    /** Why the last status could not be read, if so. */
    this.trouble = '';
    /** @type {Page | undefined} */
    this.page = undefined;
    /** Counts the pages opened, so that each gets elements of its own. */
    this.visits = 0;
    /** Counts the requests for the status. Of those that overlap, only the latest may change the page. */
    this.requests = 0;
    this.closed = false;
    this.draw = this.draw.bind(this);
  }

  /** Takes readings until the board is closed. A hidden tab takes none. */
  async run() {
    while (!this.closed) {
      if (!document.hidden || this.statuses.length === 0) await this.refresh('poll');
      await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
    }
  }

  close() {
    this.closed = true;
  }

  /** @param {URLSearchParams} place The address's fragment. */
  open(place) {
    this.page = pageAt(this, place);
    this.visits++;
    this.actions.reset();
    document.title = `${this.page.title} · Foyer dashboard`;
    this.readPage('poll');
    this.draw();
    if (this.visits === 1) return;
    document.querySelector('h1')?.focus();
    scrollTo(0, 0);
  }

  /**
   * Reads the status, and then what the page shows.
   * @param {'poll' | 'read'} [how] A poll leaves out what is not due.
   */
  async refresh(how = 'read') {
    const request = ++this.requests;
    try {
      const status = await this.readStatus();
      if (this.closed || request !== this.requests) return;
      this.statuses = [...this.statuses.filter(({ now }) => now < status.now && now > status.now - KEEP_MS), status];
      this.trouble = '';
      this.readPage(how);
    } catch (error) {
      if (this.closed || request !== this.requests) return;
      if (statusOf(error) === 401) this.session.signOut('The gateway does not accept that key.');
      else if (statusOf(error) === 403) this.session.signOut(causeOf(error));
      this.trouble = causeOf(error);
    }
    this.draw();
  }

  /** @param {'poll' | 'read'} how */
  readPage(how) {
    const status = this.statuses.at(-1);
    if (status) this.page?.readings(status).forEach((reading) => reading[how]());
  }

  /**
   * The list of realms comes from the status of all of them, which fails while all are down. A board whose realm is
   * already named carries on without the list. The key is read each time, since a reload can change its scopes.
   * @returns {Promise<Status>}
   */
  async readStatus() {
    if (this.realms.length === 0) {
      try {
        /** @type {{realms: Status[], down?: string[]}} */
        const { realms, down = [] } = await this.api.get(['status'], { realm: '' });
        this.realms = [...realms.map((status) => status.realm), ...down];
        if (!this.api.realm) {
          this.api.realm = this.realms[0];
          this.passedOver = down;
          if (this.realms.length > 1) this.session.nameRealm(this.api.realm);
        }
      } catch (error) {
        if (!this.api.realm || statusOf(error) !== 503) throw error;
      }
    }
    const [key, { realms }] = await Promise.all([this.api.get(['key']), this.api.get(['status'])]);
    this.key = key;
    return realms[0];
  }

  draw() {
    if (this.closed || !this.page) return;
    const focused = document.activeElement;
    render(document.body, frame(this, this.page));
    // A control can go away, as Revert does once it has worked. The keyboard then starts again from the heading.
    if (focused && !focused.isConnected && document.activeElement === document.body) document.querySelector('h1')?.focus({ preventScroll: true });
  }
}
