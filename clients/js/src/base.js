import { LobbyError } from './error.js';
import { settle } from './options.js';
import { Presence } from './presence.js';
import { Session } from './session.js';
import { Ticket } from './ticket.js';
import { Upkeep } from './upkeep.js';

/** @typedef {import('./session.js').Events} Events */

/** The hand-written part of `LobbyClient`, which extends it with a generated method for each plain request. */
export class BaseClient {
  /** @param {import('./options.js').Options} options */
  constructor(options) {
    /** @private @type {Session} */
    this.session = new Session(settle(options), (state, before) => {
      this.upkeep.stateChanged(state, before);
      this.presence.stateChanged(state, before);
      this.ticket.stateChanged(state, before);
    }, (players) => this.presence.received(players));
    /** @private @type {Ticket} */
    this.ticket = new Ticket(this.session);
    /** @private @type {Upkeep} */
    this.upkeep = new Upkeep(this.session);
    /** @private @type {Presence} */
    this.presence = new Presence(this.session);

    /**
     * With `getSnapshot`, this fits React's `useSyncExternalStore`. Both work unbound.
     * @type {(listener: () => void) => () => void}
     */
    this.subscribe = (listener) => this.on('change', listener);
    /** Returns the same object until something changes. */
    this.getSnapshot = () => this.state;
  }

  get state() {
    return this.session.state;
  }

  get phase() {
    return this.state.phase;
  }

  /**
   * Listens to an event, until the returned function is called.
   * @template {keyof Events} Name
   * @param {Name} event
   * @param {(value: Events[Name]) => void} listener
   * @returns {() => void}
   */
  on(event, listener) {
    return this.session.events.on(event, listener);
  }

  /** The time on the lobby's clock, in Unix milliseconds, however wrong the local one is. */
  now() {
    return this.session.clock.now();
  }

  /** Signs in or resumes, and stays connected. It rejects if the lobby turns the player away, or the address is wrong. */
  connect() {
    return this.session.start();
  }

  /** Drops the connection. The player keeps their place for the reconnect window, and `connect` resumes it. */
  close() {
    this.session.stop();
  }

  /** Leaves everything at once, and closes the client even if that fails. */
  async bye() {
    const { session } = this;
    session.leaving = this.state.status !== 'closed';
    try {
      await session.request('bye');
    } catch (error) {
      if (!(error instanceof LobbyError && error.code === 'closed')) throw error;
    } finally {
      if (session.leaving) session.stop();
    }
  }

  /**
   * Sends any request of the protocol.
   * @param {string} type
   * @param {object} [fields]
   */
  request(type, fields) {
    this.ticket.requested(type);
    return this.session.request(type, fields);
  }

  /**
   * Sends a request, and returns one field of its `ok`.
   * @protected
   * @param {string} type
   * @param {string} field
   * @param {object} [fields]
   * @returns {Promise<any>}
   */
  async query(type, field, fields) {
    return (await this.session.query(type, fields))?.[field];
  }

  /**
   * Renames the player, also for later sign-ins.
   * @param {string} name
   */
  setName(name) {
    return this.session.request('player/update', { data: { name } }, () => {
      this.session.settings.name = name;
    });
  }

  /**
   * Keeps `state.rooms` filled, on this connection and those that follow.
   * @param {import('./protocol.gen.js').RoomFilter} [filter]
   */
  watchRooms(filter) {
    return this.upkeep.watch({ filter });
  }

  /** Ends `watchRooms`, and empties `state.rooms`. */
  unwatchRooms() {
    return this.upkeep.watch(null);
  }

  /**
   * Keeps `state.presence` filled with where these players are, on this connection and those that follow. It replaces
   * the last list, unless it is refused. An empty list ends the watch. A list that is too long for one message is sent
   * in pieces.
   * @param {readonly string[]} players Their ids.
   */
  watchPresence(players) {
    return this.presence.watch(players);
  }

  /**
   * Queues the player alone, or the room that they host, or else the party that they lead.
   * @param {string} mode
   * @param {{noFill?: boolean, noBackfill?: boolean}} [options]
   */
  joinQueue(mode, options) {
    return this.ticket.join({ ...options, mode });
  }

  /**
   * Queues for several modes at once. The first match in any of them ends the wait.
   * @param {readonly string[]} modes
   * @param {{noFill?: boolean, noBackfill?: boolean}} [options]
   */
  joinQueues(modes, options) {
    return this.ticket.join({ ...options, modes: [...modes] });
  }

  /** Withdraws the ticket, or calls off its retry. */
  leaveQueue() {
    return this.ticket.leave();
  }
}
