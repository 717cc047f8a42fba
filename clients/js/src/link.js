import { LobbyError, describe, refusal } from './error.js';
import { Patcher } from './patch.js';
import { reconnects } from './protocol.js';

/** @typedef {import('./protocol.js').Message} Message */

/**
 * @typedef {object} LinkHandlers
 * @property {(welcome: Message) => void} welcomed
 * @property {(message: Message) => void} received
 * @property {(error: LobbyError) => void} ended Not called after `close`.
 */

/** Runs one connection from its hello to its end. It drops the connection if a hello or a ping gets no answer. */
export class Link {
  /**
   * @param {import('./options.js').Settings} settings
   * @param {LinkHandlers} handlers
   * @param {import('./address.js').Address} [address] Is asked why a socket did not open.
   */
  constructor(settings, handlers, address) {
    /** @private */
    this.settings = settings;
    /** @private */
    this.handlers = handlers;
    /** @private */
    this.address = address;
    /** @private @type {AbortController | null} Is set while the address is being asked. */
    this.asking = null;
    /** @private */
    this.opened = false;
    /** @private @type {import('./transport.js').Connection | null} */
    this.connection = null;
    /** @private @type {ReturnType<typeof setTimeout> | undefined} */
    this.timer = undefined;
    /** @private */
    this.patcher = new Patcher();
    /** @private */
    this.closed = false;
    /** @private Whether any message has arrived since the last ping. */
    this.receivedSincePing = false;
    /** When the welcome came, on the monotonic clock. */
    this.welcomedAt = Infinity;
  }

  /** @param {Promise<Message>} greeting The hello, which may have to wait for a token. */
  async open(greeting) {
    this.timer = setTimeout(() => this.drop('the lobby did not welcome the player in time'), this.settings.timeoutMs);
    try {
      const hello = JSON.stringify(await greeting);
      if (!this.closed) this.dial(hello);
    } catch (thrown) {
      this.drop(`cannot connect: ${describe(thrown)}`);
    }
  }

  /** @param {string} frame */
  send(frame) {
    try {
      this.connection?.send(frame);
    } catch (thrown) {
      queueMicrotask(() => this.drop(`cannot send: ${describe(thrown)}`));
    }
  }

  close() {
    this.closed = true;
    clearTimeout(this.timer);
    this.asking?.abort();
    try {
      this.connection?.close();
    } catch {
      // The connection is already broken.
    }
    this.connection = null;
  }

  /**
   * @private
   * @param {string} hello
   */
  dial(hello) {
    // Each callback is deferred, so a transport may invoke one while the client is still calling the transport.
    const defer = (/** @type {() => void} */ step) => queueMicrotask(() => this.closed || step());
    try {
      this.connection = this.settings.transport(this.settings.url, {
        opened: () => defer(() => {
          this.opened = true;
          this.send(hello);
        }),
        received: (text) => defer(() => this.receive(text)),
        closed: (code, reason) => defer(() => this.disconnected(code, reason)),
      });
    } catch (thrown) {
      // A WebSocket throws these for a malformed URL, and for ws:// on an https:// page.
      const hopeless = ['SyntaxError', 'SecurityError'].includes(Object(thrown).name) && !this.address?.proven;
      this.end(new LobbyError(hopeless ? 'bad-address' : 'connection-lost', `cannot connect: ${describe(thrown)}`));
    }
  }

  /**
   * @private
   * @param {number} [code]
   * @param {string} [reason]
   */
  async disconnected(code, reason) {
    if (this.asking) return; // A WebSocket reports a failure twice: as an error, and as a close.
    const error = closeError(code, reason);
    if (this.opened || !this.address || this.address.proven) return this.end(error);
    this.asking = new AbortController();
    this.end(await this.address.explain(this.connection, reason ?? '', this.asking.signal) ?? error);
  }

  /**
   * @private
   * @param {string} text
   */
  receive(text) {
    let message = parse(text);
    try {
      message = message && this.patcher.expand(message);
    } catch (thrown) {
      return this.drop(`the lobby sent a patch that does not fit: ${describe(thrown)}`); // A resume brings the whole state.
    }
    const welcomed = this.welcomedAt < Infinity;
    this.receivedSincePing = true;
    if (!message) {
      this.drop('the lobby sent something that is not a message');
    } else if (message.type === 'error' && (!welcomed || (message.code === 'banned' && !message.id))) {
      this.end(refusal(message)); // This message has the reason, and the close that follows does not.
    } else if (welcomed) {
      this.handlers.received(message);
    } else if (message.type === 'welcome') {
      this.welcomedAt = performance.now();
      this.pingIn(this.settings.pingEveryMs);
      this.handlers.welcomed(message);
    }
  }

  /**
   * Schedules the next ping. The timeout starts when it is sent, since a hidden tab's timers can run a minute late.
   * @private
   * @param {number} ms
   */
  pingIn(ms) {
    const { pingEveryMs, timeoutMs } = this.settings;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.receivedSincePing = false;
      this.send('{"type":"ping"}');
      this.timer = setTimeout(() => {
        if (this.receivedSincePing) this.pingIn(Math.max(0, pingEveryMs - timeoutMs));
        else this.drop('the lobby did not answer a ping');
      }, timeoutMs);
    }, ms);
  }

  /**
   * @private
   * @param {string} why
   */
  drop(why) {
    this.end(new LobbyError('connection-lost', why));
  }

  /**
   * @private
   * @param {LobbyError} error
   */
  end(error) {
    if (this.closed) return;
    this.close();
    this.handlers.ended(error);
  }
}

/**
 * @param {string} text
 * @returns {Message | null}
 */
function parse(text) {
  try {
    const message = JSON.parse(text);
    return typeof message.type === 'string' ? message : null;
  } catch {
    return null;
  }
}

/** @param {number} closeCode */
function closeError(closeCode = 1006, reason = '') {
  const why = reason ? `: ${reason}` : '';
  if (reconnects(closeCode)) return new LobbyError('connection-lost', `the connection was lost${why}`, { closeCode });
  return new LobbyError(closeCode === 4102 ? 'banned' : 'closed', `the lobby closed the connection with ${closeCode}${why}`, { closeCode });
}
