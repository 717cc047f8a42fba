/**
 * The lobby's codes, and then the client's own: `connection-lost` (it tries again), `state-lost` (it
 * could not resume, and signed in afresh), `bad-address` (its URL will never work, so it has stopped) and
 * `closed` (it has stopped). A newer lobby may add more.
 * @typedef {import('./protocol.gen.js').LobbyCode
 *   | 'connection-lost' | 'state-lost' | 'bad-address' | 'closed' | (string & {})} ErrorCode
 */

/** Why a request or a connection failed. Act on `code`; `message` is English and may change. */
export class LobbyError extends Error {
  /**
   * @param {ErrorCode} code
   * @param {string} message
   * @param {{retryAfterMs?: number, closeCode?: number}} [details]
   */
  constructor(code, message, details = {}) {
    super(message);
    this.name = 'LobbyError';
    /** @type {ErrorCode} */
    this.code = code;
    /** How long to wait before trying again, or 0. */
    this.retryAfterMs = details.retryAfterMs ?? 0;
    /** The code with which the connection was closed, or 0. */
    this.closeCode = details.closeCode ?? 0;
  }
}

/** @param {import('./protocol.js').Message} message An `error` from the lobby. */
export function refusal(message) {
  return new LobbyError(message.code, message.message, { retryAfterMs: message.retryAfterMs });
}

/** @param {unknown} thrown */
export function describe(thrown) {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
