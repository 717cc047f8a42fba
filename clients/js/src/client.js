import { LobbyError } from './error.js';
import { settle } from './options.js';
import { Session } from './session.js';
import { Ticket } from './ticket.js';
import { Upkeep } from './upkeep.js';

/** @typedef {import('./session.js').Events} Events */

/**
 * One player's connection to Foyer. A request resolves once `state` shows its effect, or rejects with a
 * `LobbyError`. One that is made while the client connects or reconnects waits for the connection.
 */
export class LobbyClient {
  /** @param {import('./options.js').Options} options */
  constructor(options) {
    /** @private @type {Session} */
    this.session = new Session(settle(options), (state, before) => {
      this.upkeep.follow(state, before);
      this.ticket.follow(state, before);
    });
    /** @private @type {Ticket} */
    this.ticket = new Ticket(this.session);
    /** @private @type {Upkeep} */
    this.upkeep = new Upkeep(this.session);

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

  /** Signs in or resumes, and stays connected. It rejects if the lobby turns the player away for good. */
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
    return this.session.request(type, fields);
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
   * Sets attributes by name; `null` clears one.
   * @param {Record<string, unknown>} attributes
   */
  setAttributes(attributes) {
    return this.request('player/update', { attributes });
  }

  /**
   * Keeps `state.rooms` filled, on this connection and those that follow.
   * @param {import('./protocol.js').RoomFilter} [filter]
   */
  watchRooms(filter) {
    return this.upkeep.watch({ filter });
  }

  /** Ends `watchRooms`, and empties `state.rooms`. */
  unwatchRooms() {
    return this.upkeep.watch(null);
  }

  /**
   * Opens a room, with the player as its host.
   * @param {import('./protocol.js').RoomOptions} options
   */
  createRoom(options) {
    return this.request('room/create', options);
  }

  /**
   * Changes the fields given. For the host.
   * @param {import('./protocol.js').RoomChanges} changes
   */
  updateRoom(changes) {
    return this.request('room/update', changes);
  }

  /**
   * Enters a public room.
   * @param {string} roomId
   */
  joinRoom(roomId) {
    return this.request('room/join', { roomId });
  }

  /**
   * Enters a public or private room.
   * @param {string} code
   */
  joinRoomByCode(code) {
    return this.request('room/join', { code });
  }

  /**
   * Enters the fullest room that is offered with such properties, or creates one.
   * @param {import('./protocol.js').FindOptions} options
   */
  findRoom(options) {
    return this.request('room/find', options);
  }

  /** Leaves the room. */
  leaveRoom() {
    return this.request('room/leave');
  }

  /** Sets the player's ready flag in the room. */
  setReady(ready = true) {
    return this.request('room/ready', { ready });
  }

  /**
   * Picks a team, counted from 0, for the room's own game.
   * @param {number} team
   */
  setTeam(team) {
    return this.request('room/team', { team });
  }

  /**
   * Says something to the room.
   * @param {string} text
   */
  chat(text) {
    return this.request('room/chat', { text });
  }

  /**
   * Removes a member for good. For the host.
   * @param {string} playerId
   */
  kick(playerId) {
    return this.request('room/kick', { playerId });
  }

  /**
   * Hands the room to a member. For the host.
   * @param {string} playerId
   */
  promote(playerId) {
    return this.request('room/promote', { playerId });
  }

  /** Starts the room's own game. For the host. */
  startRoom() {
    return this.request('room/start');
  }

  /**
   * Queues the player or, for a host, the room as a party.
   * @param {string} mode
   * @param {{noFill?: boolean}} [options]
   */
  joinQueue(mode, options) {
    return this.ticket.join({ ...options, mode });
  }

  /** Withdraws the ticket, or calls off its retry. */
  leaveQueue() {
    return this.ticket.leave();
  }

  /** Says yes to a ready check, by default the current one. */
  accept(matchId = this.state.match?.id) {
    return this.request('match/accept', { matchId });
  }

  /** Says no, which locks the player out of the queue for a while. */
  decline(matchId = this.state.match?.id) {
    return this.request('match/decline', { matchId });
  }

  /** Says that the game, by default the current one, has loaded. */
  gameLoaded(matchId = this.state.game?.id) {
    return this.request('game/loaded', { matchId });
  }

  /** Gives `state.game` a fresh `joinToken`, and `state.p2p` a fresh TURN credential, as a resume does. */
  rejoin(matchId = this.state.game?.id) {
    return this.request('game/rejoin', { matchId });
  }

  /** Leaves the game. */
  leaveGame(matchId = this.state.game?.id) {
    return this.request('game/leave', { matchId });
  }

  /** Ends the room's own game, or a player-hosted one. For the host. */
  finishGame(matchId = this.state.game?.id) {
    return this.request('game/finish', { matchId });
  }

  /** Looks for a server with the room's criteria, and polls until it has one. For the host. */
  startSearch() {
    return this.request('search/start');
  }

  /**
   * Takes one of the search's candidates. For the host.
   * @param {string} serverId
   */
  pickServer(serverId) {
    return this.request('search/pick', { serverId });
  }

  /** Ends the search, and gives up its server. For the host. */
  cancelSearch() {
    return this.request('search/cancel');
  }

  /** @param {string} address The player's public address, which only peers see. `''` takes it back. */
  reportAddress(address) {
    return this.request('p2p/report', { address });
  }

  /** Makes peers of the room's present members. For the host. */
  startP2P() {
    return this.request('p2p/start');
  }

  /** @param {unknown} details How to connect, as any JSON. For `state.p2p.host`. */
  publishHost(details) {
    return this.request('p2p/host', { details });
  }

  /**
   * @param {string} to The peer who gets it as a `signal` event.
   * @param {unknown} data An offer, an answer or a candidate.
   */
  signal(to, data) {
    return this.request('p2p/signal', { to, data });
  }

  /**
   * @param {string | null} to Who gets it as a `relay` event: one of the others or, with `null`, all.
   * @param {unknown} data Up to 1 KiB of JSON.
   */
  relay(to, data) {
    return this.request('room/relay', { to: to ?? undefined, data });
  }
}
