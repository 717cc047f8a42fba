/**
 * Picks the parts that this version knows.
 * @param {Record<string, unknown>} [sent]
 * @returns {Partial<State>}
 */
export function partsOf(sent?: Record<string, unknown> | undefined): Partial<State>;
/**
 * @param {State} state
 * @param {Partial<State>} changes
 * @returns {Readonly<State>}
 */
export function advance(state: State, changes: Partial<State>): Readonly<State>;
/**
 * The client's state machine. `connecting` follows any phase when the connection drops, and `disconnected`
 * when the client stops. Otherwise: in-lobby → readying → loading → in-game → in-lobby, where the
 * lobby may skip a step, or call the match off.
 * @typedef {'disconnected' | 'connecting' | 'in-lobby' | 'readying' | 'loading' | 'in-game'} Phase
 */
/**
 * All that the client knows at one moment. Each change makes a new object, which shares the unchanged parts.
 * @typedef {object} State
 * @property {'closed' | 'connecting' | 'connected' | 'reconnecting'} status Unless connected, the rest is as last heard.
 * @property {Phase} phase
 * @property {string | null} playerId
 * @property {import('./protocol.js').Mode[]} modes
 * @property {import('./protocol.js').ListedRoom[]} rooms Filled while watching.
 * @property {import('./protocol.js').Room | null} room
 * @property {import('./protocol.js').Search | null} search
 * @property {import('./protocol.js').Queued | null} queued
 * @property {import('./protocol.js').Match | null} match
 * @property {import('./protocol.js').Game | null} game
 * @property {import('./protocol.js').P2P | null} p2p
 * @property {import('./protocol.js').Result | null} result
 * @property {import('./protocol.js').Notice | null} notice
 * @property {number} lockedUntil The player cannot queue before this time; 0 if never locked.
 * @property {boolean} retrying A ticket has timed out, and the client is about to queue again.
 */
/** The parts that the lobby sends, each as it is when cleared. */
export const NO_PARTS: Readonly<{
    room: null;
    search: null;
    queued: null;
    match: null;
    game: null;
    p2p: null;
    result: null;
    notice: null;
    lockedUntil: 0;
}>;
/** @type {Readonly<State>} */
export const INITIAL: Readonly<State>;
/**
 * The client's state machine. `connecting` follows any phase when the connection drops, and `disconnected`
 * when the client stops. Otherwise: in-lobby → readying → loading → in-game → in-lobby, where the
 * lobby may skip a step, or call the match off.
 */
export type Phase = 'disconnected' | 'connecting' | 'in-lobby' | 'readying' | 'loading' | 'in-game';
/**
 * All that the client knows at one moment. Each change makes a new object, which shares the unchanged parts.
 */
export type State = {
    /**
     * Unless connected, the rest is as last heard.
     */
    status: 'closed' | 'connecting' | 'connected' | 'reconnecting';
    phase: Phase;
    playerId: string | null;
    modes: import('./protocol.js').Mode[];
    /**
     * Filled while watching.
     */
    rooms: import('./protocol.js').ListedRoom[];
    room: import('./protocol.js').Room | null;
    search: import('./protocol.js').Search | null;
    queued: import('./protocol.js').Queued | null;
    match: import('./protocol.js').Match | null;
    game: import('./protocol.js').Game | null;
    p2p: import('./protocol.js').P2P | null;
    result: import('./protocol.js').Result | null;
    notice: import('./protocol.js').Notice | null;
    /**
     * The player cannot queue before this time; 0 if never locked.
     */
    lockedUntil: number;
    /**
     * A ticket has timed out, and the client is about to queue again.
     */
    retrying: boolean;
};
