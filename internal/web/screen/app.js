// The page's state. The lobby's own is in LobbyClient, and App adds the rest, such as the open dialog.

import { LobbyClient } from '/client/index.js';
import { Career } from './career-data.js';
import { ChatLog } from './chat.js';
import { Friends } from './friends.js';
import { Identity } from './identity.js';
import { joinRoom } from './join.js';
import { Board } from './leaderboard.js';
import { describeNotice, explain } from './problems.js';
import { Queuer } from './queuer.js';
import { loadSettings, settings, shows } from './settings.js';
import { Stage } from './stage.js';

/** @typedef {import('/client/index.js').State} State */
/** @typedef {(app: App) => import('../ui/dom.js').View | null} Dialog */

/**
 * What a studio's script may export. See docs/browser.md.
 * @typedef {object} Script
 * @property {() => string | Promise<string>} [token]
 * @property {(client: LobbyClient) => import('./settings.js').Friend[] | Promise<import('./settings.js').Friend[]>} [friends]
 * @property {(game: import('/client/index.js').Game, context: {element: HTMLElement, client: LobbyClient, signal: AbortSignal}) => void | Promise<void>} [play]
 * @property {() => import('../ui/dom.js').View} [headerLink] Only the stand-in of `gateway --dev` has this.
 */

const TOAST_MS = 6000;
const MAX_ANNOUNCEMENTS = 3;

const fragment = () => new URLSearchParams(location.hash.slice(1));

export class App {
  /**
   * @param {Script} script
   * @param {() => void} draw
   */
  constructor(script, draw) {
    this.script = script;
    this.draw = draw;
    this.identity = new Identity();
    /** The codes of a shared link, until the player is signed in and can use them. */
    this.link = { room: '', party: '' };
    /** Why the client has stopped for good. */
    this.failure = '';
    /** @type {'play' | 'leaderboard' | 'career'} */
    this.page = 'play';
    /** @type {Dialog | null} */
    this.dialog = null;
    this.filter = { mode: '', text: '' };
    this.profile = '';
    /** @type {{text: string, bad: boolean, until: number} | null} */
    this.toast = null;
    /** @type {import('/client/index.js').Announcement[]} */
    this.announcements = [];
    /** @type {import('/client/index.js').Result | null} */
    this.result = null;

    /** @type {LobbyClient} */
    this.client = this.newClient();
    /** @type {ChatLog} */
    this.chat = new ChatLog();
    /** @type {Queuer} */
    this.queuer = new Queuer(this);
    /** @type {Friends} */
    this.friends = new Friends(this);
    /** @type {Career} */
    this.career = new Career(this);
    /** @type {Board} */
    this.board = new Board(this);
    /** @type {Stage} */
    this.stage = new Stage(this);
  }

  get state() {
    return this.client.state;
  }

  /** Whether the player is in a queue or a match, and so cannot begin anything else. */
  get busy() {
    const { queued, match, game, retrying } = this.state;
    return Boolean(queued || match || game || retrying);
  }

  async start() {
    const { identity, script } = this;
    this.readFragment();
    if (script.token && !identity.token) await identity.useScript(script.token);
    addEventListener('hashchange', () => {
      // A token may be another player's, of whom nothing on this page is true.
      if (fragment().has('token')) return location.reload();
      this.readFragment();
      if (this.state.status === 'connected') this.followLink();
    });
    // A page in the back/forward cache would keep its socket open, and the player would seem to be online.
    addEventListener('pagehide', () => this.client.close());
    addEventListener('pageshow', (event) => event.persisted && location.reload());
    if (identity.name && identity.maySignIn) this.signIn();
    this.draw();
  }

  /** @param {Partial<App>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.draw();
  }

  /**
   * Opens a dialog, or with null closes it. An old toast would seem to be about the new view.
   * @param {Dialog | null} dialog
   */
  show(dialog) {
    this.set({ dialog, toast: null });
  }

  /**
   * @param {string} text
   * @param {boolean} [bad]
   */
  tell(text, bad = false) {
    this.set({ toast: { text, bad, until: performance.now() + TOAST_MS } });
  }

  /**
   * Shows a request's refusal, and says whether it went through.
   * @param {Promise<unknown>} request
   * @param {string} [action] See `explain`.
   */
  async attempt(request, action) {
    try {
      await request;
      return true;
    } catch (error) {
      if (this.state.status !== 'closed') this.tell(explain(/** @type {Error} */ (error), action), true);
      return false;
    }
  }

  /**
   * Closes the dialog once its request has gone through.
   * @param {Promise<unknown>} request
   * @param {string} [action]
   */
  async submit(request, action) {
    const { dialog } = this; // another may be open by the time of the answer
    const succeeded = await this.attempt(request, action);
    if (succeeded && dialog && this.dialog === dialog) this.show(null);
  }

  async signIn() {
    const client = this.newClient(); // with the name and the token as they are now
    const welcomed = client.connect();
    this.set({ client });
    try {
      await welcomed;
    } catch {
      return; // The handler of the error event has shown why.
    }
    if (shows('rooms')) this.attempt(client.watchRooms({ mode: this.filter.mode }));
    this.queuer.signedIn();
    await this.followLink();
    await this.friends.load();
    await this.career.loadStandings();
  }

  /** Reads the token and the codes in the address, and removes them from it. A fragment reaches no server's log. */
  readFragment() {
    const given = fragment();
    this.link = { room: given.get('join') ?? this.link.room, party: given.get('party') ?? this.link.party };
    if (given.has('token')) this.identity.useLink(given.get('token') ?? '');
    history.replaceState(null, '', location.pathname + location.search);
  }

  async followLink() {
    const { room, party } = this.link;
    this.link = { room: '', party: '' };
    if (party && party !== this.state.party?.code) await this.attempt(this.client.joinParty(party), 'party');
    if (room && room !== this.state.room?.code) await joinRoom(this, { code: room });
  }

  /** For when the config may have changed. If this fails, the old settings serve. */
  refreshSettings() {
    loadSettings().then(this.draw, () => {});
  }

  newClient() {
    const { identity } = this;
    const url = new URL('v1/ws', location.href.replace(/^http/, 'ws'));
    // Other parameters, such as an advert's, must not count: the client keeps a guest under its URL.
    const realm = new URLSearchParams(location.search).get('realm');
    if (realm) url.searchParams.set('realm', realm);
    const client = new LobbyClient({
      url: url.href, name: identity.name, token: identity.renew ?? identity.token, version: settings.version,
      storage: identity.saved.storage, retryQueue: true,
    });
    let before = client.state;
    client.on('change', (state) => {
      if (client !== this.client) return;
      this.follow(state, before);
      before = state;
      this.draw();
    });
    client.on('chat', (said) => {
      this.chat.add(said, client.state);
      this.draw();
    });
    client.on('announcement', (news) => this.set({ announcements: [...this.announcements, news].slice(-MAX_ANNOUNCEMENTS) }));
    client.on('found', () => this.set({ dialog: null, result: null, toast: null }));
    client.on('start', () => this.set({ dialog: null, result: null, page: 'play' }));
    client.on('result', (result) => {
      this.set({ result });
      this.career.played(result);
    });
    client.on('notice', (notice) => this.tell(describeNotice(notice)));
    client.on('error', (error) => {
      if (client.state.status === 'closed' && error.code === 'unauthorized') identity.forgetLink();
      if (client.state.status === 'closed') this.set({ failure: explain(error, 'connect') });
      else if (error.code === 'state-lost') this.tell(explain(error), true);
    });
    return client;
  }

  /**
   * @param {State} state
   * @param {State} before
   */
  follow(state, before) {
    if (state.room?.id !== before.room?.id) Object.assign(this, { dialog: null, page: 'play' });
    if (before.playerId && JSON.stringify(state.modes) !== JSON.stringify(before.modes)) this.refreshSettings();
    if (before.status === 'reconnecting' && state.status === 'connected') this.queuer.signedIn();
    this.chat.follow(state, before);
    this.stage.follow(state);
    // The lobby may have cut the name, or been given another by the studio's backend.
    const seen = [...(state.room?.members ?? []), ...(state.party?.members ?? [])].find((player) => player.id === state.playerId);
    if (seen?.data.name && seen.data.name !== this.identity.name) this.identity.name = seen.data.name;
  }
}
