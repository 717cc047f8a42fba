import { Address } from './address.js';
import { Calls } from './calls.js';
import { Clock } from './clock.js';
import { Emitter } from './emitter.js';
import { LobbyError, refusal } from './error.js';
import { hello } from './hello.js';
import { Link } from './link.js';
import { Memory } from './memory.js';
import { backoff } from './options.js';
import { EVENT_FIELDS, NO_PARTS } from './protocol.gen.js';
import { CLOSE_STATE_LOST } from './protocol.js';
import { INITIAL, NO_PRESENCE, advance, partsOf } from './state.js';

/** @typedef {import('./protocol.js').Message} Message */
/** @typedef {import('./state.js').State} State */

/**
 * @typedef {object} ClientEvents
 * @property {State} change Each new state, before the events that follow from it.
 * @property {import('./protocol.gen.js').Match} found Each match that is offered, once.
 * @property {import('./protocol.gen.js').Game} start Each game that the player enters, once.
 * @property {import('./protocol.gen.js').Result} result Each result, once.
 * @property {import('./protocol.gen.js').Notice} notice Each notice, once.
 * @property {import('./state.js').Statuses} presence The statuses that are new or have changed in `state.presence`.
 * @property {LobbyError} error The errors that no request returns.
 * @property {Message} message Messages of a type that the client does not know.
 */

/** @typedef {import('./protocol.gen.js').MessageEvents} MessageEvents */
/** @typedef {ClientEvents & MessageEvents} Events */

const MESSAGE_EVENTS = /** @type {(keyof MessageEvents)[]} */ (Object.keys(EVENT_FIELDS));
const TEMPORARY = ['connection-lost', 'unavailable', 'rate-limited'];

/** Keeps a player signed in across connections, and turns the lobby's messages into state and events. */
export class Session {
  /**
   * @param {import('./options.js').Settings} settings
   * @param {(state: State, before: State) => void} stateChanged Is called synchronously with each change.
   * @param {(players: import('./state.js').Statuses) => void} [presenceReceived] Is called with each `presence` message.
   */
  constructor(settings, stateChanged, presenceReceived) {
    this.settings = settings;
    this.state = INITIAL;
    this.clock = new Clock();
    /** @type {Emitter<Events>} */
    this.events = new Emitter(['change', 'found', 'start', 'result', 'notice', 'presence', ...MESSAGE_EVENTS, 'error', 'message']);
    /** After a bye, the player is never signed in afresh. */
    this.leaving = false;
    /** Whether the lobby closed the last welcomed connection because it had lost its state. */
    this.stateLost = false;
    /** @private */
    this.stateChanged = stateChanged;
    /** @private */
    this.presenceReceived = presenceReceived;
    /** @private */
    this.memory = new Memory(settings);
    /** @private */
    this.calls = new Calls(settings);
    /** @private */
    this.address = new Address();
    /** @private The ids of the last `found` and `start`. They are not saved, since a reloaded page needs those again. */
    this.seen = { match: '', game: '' };
    /** @private @type {Link | null} */
    this.link = null;
    /** @private */
    this.failures = 0;
    /** @private @type {ReturnType<typeof setTimeout> | undefined} */
    this.timer = undefined;
    /** @private @type {{resolve: () => void, reject: (error: LobbyError) => void}[]} */
    this.awaitingWelcome = [];
  }

  /** @returns {Promise<void>} */
  start() {
    if (this.state.status === 'connected') return Promise.resolve();
    if (this.state.status === 'closed') {
      this.failures = 0;
      this.publish({ status: 'connecting' });
      this.dial();
    }
    /** @type {Promise<void>} */
    const welcomed = new Promise((resolve, reject) => this.awaitingWelcome.push({ resolve, reject }));
    welcomed.catch(() => {}); // A caller may ignore this promise and listen for `error` instead.
    return welcomed;
  }

  /** @param {LobbyError} [cause] */
  stop(cause) {
    if (this.state.status === 'closed') return;
    clearTimeout(this.timer);
    this.link?.close();
    this.calls.use(null);
    if (this.leaving) this.memory.set('resume', '');
    this.publish({ status: 'closed', ...(this.leaving && { ...NO_PARTS, rooms: [], presence: NO_PRESENCE }) });
    this.leaving = false;
    if (cause) this.events.emit('error', cause);
    const error = cause ?? new LobbyError('closed', 'the client is closed');
    this.calls.failAll(error);
    for (const { reject } of this.awaitingWelcome.splice(0)) reject(error);
  }

  /**
   * @param {string} type
   * @param {object} [fields]
   * @param {() => void} [applied] Runs on the lobby's `ok`, before its next message.
   * @param {() => boolean} [wanted] Once this is false the request is not sent any more, and may never settle.
   * @returns {Promise<void>}
   */
  request(type, fields = {}, applied, wanted) {
    return new Promise((resolve, reject) => {
      this.checkOpen();
      this.calls.add(type, fields, (error) => {
        if (error) return reject(error);
        applied?.();
        resolve();
      }, wanted);
    });
  }

  /**
   * Makes a request whose `ok` holds something.
   * @param {string} type
   * @param {object} [fields]
   * @returns {Promise<Message | undefined>}
   */
  query(type, fields = {}) {
    return new Promise((resolve, reject) => {
      this.checkOpen();
      this.calls.add(type, fields, (error, _, ok) => (error ? reject(error) : resolve(ok)));
    });
  }

  /**
   * Makes a request that may take several frames.
   * @param {(nextId: () => string) => import('./pieces.js').Piece[]} encode
   * @param {() => void} applied Runs on the lobby's last `ok`, before its next message.
   * @param {() => void} [partlyApplied] Runs if the lobby refuses a piece after the first.
   * @returns {Promise<void>}
   */
  requestInPieces(encode, applied, partlyApplied) {
    return new Promise((resolve, reject) => {
      this.checkOpen();
      this.calls.addPieces(encode, (error, partial) => {
        if (partial) partlyApplied?.();
        if (error) return reject(error);
        applied();
        resolve();
      });
    });
  }

  /** @private */
  checkOpen() {
    if (this.state.status === 'closed') throw new LobbyError('closed', 'the client is closed; call connect() first');
  }

  /** @param {Partial<State>} changes */
  publish(changes) {
    const before = this.state;
    this.state = advance(before, changes);
    this.events.emit('change', this.state);
    // A notice and a result come first: one resume can bring the end of a match and the next one.
    const { notice, result, match, game } = this.state;
    if (notice && notice.id !== this.memory.get('notice')) {
      this.memory.set('notice', notice.id);
      this.events.emit('notice', notice);
    }
    if (result && result.matchId !== this.memory.get('result')) {
      this.memory.set('result', result.matchId);
      this.events.emit('result', result);
    }
    if (match && match.id !== this.seen.match) {
      this.seen.match = match.id;
      this.events.emit('found', match);
    }
    if (game && game.id !== this.seen.game) {
      this.seen.game = game.id;
      this.events.emit('start', game);
    }
    this.stateChanged(this.state, before);
  }

  /** @private */
  dial() {
    const resuming = this.memory.get('resume') !== '';
    /** @type {Link} */
    const link = new Link(this.settings, {
      welcomed: (welcome) => this.welcomed(link, welcome, resuming),
      received: (message) => this.received(message),
      ended: (error) => this.ended(link, error),
    }, this.address);
    this.link = link;
    link.open(hello(this.settings, this.memory, this.state.status === 'reconnecting'));
  }

  /**
   * @private
   * @param {Link} link
   * @param {Message} welcome
   * @param {boolean} resumed
   */
  welcomed(link, welcome, resumed) {
    const lost = !resumed && this.state.status === 'reconnecting'
      ? new LobbyError('state-lost', 'the client could not resume, and signed in afresh') : null;
    this.address.proven = true;
    this.memory.set('resume', welcome.resume);
    if (welcome.token) this.memory.set('guestToken', welcome.token);
    this.clock.set(welcome.now);
    // After a fresh sign-in the lobby has forgotten the ids it answered, so a repeated request could apply twice.
    if (lost) this.calls.failAll(lost);
    this.publish({ status: 'connected', playerId: welcome.playerId, modes: welcome.modes ?? [], ...NO_PARTS, ...partsOf(welcome.state) });
    this.calls.use(link); // Only now, since the new state can call off a retry of the queue.
    if (lost) this.events.emit('error', lost);
    for (const { resolve } of this.awaitingWelcome.splice(0)) resolve();
  }

  /**
   * @private
   * @param {Message} message
   */
  received(message) {
    const { match } = this.state;
    switch (message.type) {
      case 'state':
        return this.publish(partsOf(message));
      case 'accepted':
        if (!match || match.id !== message.matchId || match.accepted?.includes(message.playerId)) return;
        return this.publish({ match: { ...match, accepted: [...(match.accepted ?? []), message.playerId] } });
      case 'rooms':
        return this.publish({ rooms: message.rooms ?? [] });
      case 'presence':
        return this.presenceReceived?.(message.players ?? {});
      case 'modes':
        return this.publish({ modes: message.modes ?? [] });
      case 'pong':
        return this.clock.observe(message.now);
      case 'ok':
        return this.calls.answer(message.id, undefined, message);
      case 'error':
        return message.id ? this.calls.answer(message.id, refusal(message)) : this.events.emit('error', refusal(message));
      default:
        return this.emitMessage(message);
    }
  }

  /**
   * Passes on a message that changes no state: as its own event if its type has one, and otherwise as `message`.
   * @private
   * @param {Message} message
   */
  emitMessage(message) {
    const type = MESSAGE_EVENTS.find((known) => known === message.type);
    if (!type) return this.events.emit('message', message);
    const fields = Object.fromEntries(EVENT_FIELDS[type].filter((field) => field in message).map((field) => [field, message[field]]));
    this.events.emit(type, /** @type {MessageEvents[typeof type]} */ (fields));
  }

  /**
   * @private
   * @param {Link} link
   * @param {LobbyError} error
   */
  ended(link, error) {
    this.calls.use(null);
    if (this.state.status === 'connected') this.stateLost = error.closeCode === CLOSE_STATE_LOST;
    const dropped = this.dropRejectedSecret(error);
    if (this.leaving && (error.closeCode === 1000 || !this.memory.get('resume'))) return this.stop();
    if (dropped) return this.dial();
    if (!TEMPORARY.includes(error.code)) return this.stop(error);
    this.events.emit('error', error);
    if (this.state.status === 'connected') this.publish({ status: 'reconnecting' });
    // A connection that is dropped soon after its welcome counts as a failure.
    if (performance.now() - link.welcomedAt > this.settings.maxBackoffMs) this.failures = 0;
    this.timer = setTimeout(() => this.dial(), backoff(this.settings, this.failures++, error));
  }

  /**
   * Clears the resume secret or the guest token if the error rejects it, and returns whether it did.
   * @private
   * @param {LobbyError} error
   */
  dropRejectedSecret({ code }) {
    const guest = !this.settings.token && !this.settings.steamTicket;
    const key = code === 'resume-expired' ? 'resume' : code === 'unauthorized' && guest ? 'guestToken' : null;
    if (!key || !this.memory.get(key)) return false;
    this.memory.set(key, '');
    return true;
  }
}
