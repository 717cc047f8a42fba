/** @param {import('./protocol.js').Message} message An `error` from the lobby. */
export function refusal(message: import('./protocol.js').Message): LobbyError;
/** @param {unknown} thrown */
export function describe(thrown: unknown): string;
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
    constructor(code: ErrorCode, message: string, details?: {
        retryAfterMs?: number | undefined;
        closeCode?: number | undefined;
    } | undefined);
    /** @type {ErrorCode} */
    code: ErrorCode;
    /** How long to wait before trying again, or 0. */
    retryAfterMs: number;
    /** The code with which the connection was closed, or 0. */
    closeCode: number;
}
/**
 * The lobby's codes, and then the client's own: `connection-lost` (it tries again), `state-lost` (it
 * could not resume, and signed in afresh), `bad-address` (its URL will never work, so it has stopped) and
 * `closed` (it has stopped). A newer lobby may add more.
 */
export type ErrorCode = import('./protocol.gen.js').LobbyCode | 'connection-lost' | 'state-lost' | 'bad-address' | 'closed' | (string & {});
