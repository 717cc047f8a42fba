/** Keeps a player signed in across connections, and turns the lobby's messages into state and events. */
export class Session {
    /**
     * @param {import('./options.js').Settings} settings
     * @param {(state: State, before: State) => void} stateChanged Is called synchronously with each change.
     * @param {(players: import('./state.js').Statuses) => void} [presenceReceived] Is called with each `presence` message.
     */
    constructor(settings: import('./options.js').Settings, stateChanged: (state: State, before: State) => void, presenceReceived?: ((players: import('./state.js').Statuses) => void) | undefined);
    settings: {
        transport: import("./transport.js").Transport;
        pingEveryMs: number;
        timeoutMs: number; /** @private */
        minBackoffMs: number;
        maxBackoffMs: number;
        /**
         * A gateway's socket, such as `wss://lobby.example/v1/ws?realm=eu`.
         */
        url: string;
        /**
         * The name that the player asks for.
         */
        name?: string | undefined;
        /**
         * From the studio's backend. A function is
         * called for each sign-in, so it can renew the token. Without it or `steamTicket`, the player is a guest.
         */
        token?: string | (() => string | Promise<string>) | undefined;
        /**
         * Gives a Steam ticket in hex, in place of a token.
         */
        steamTicket?: (() => string | Promise<string>) | undefined;
        /**
         * The game's version.
         */
        version?: string | undefined;
        /**
         * Keeps the resume secret and a guest's token. The default is
         * `sessionStorage` where there is one; `null` keeps them in memory.
         */
        storage?: import("./options.js").Store | null | undefined;
        /**
         * Queues again when a
         * ticket times out: 3 attempts, after a pause that grows by 5 s, up to 30 s. Off by default.
         */
        retryQueue?: boolean | {
            attempts?: number | undefined;
            stepMs?: number | undefined;
            maxMs?: number | undefined;
        } | undefined;
        /**
         * Keeps the client from queuing again by itself when the lobby has lost its ticket.
         */
        noRequeue?: boolean | undefined;
    };
    state: Readonly<import("./state.js").State>;
    clock: Clock;
    /** @type {Emitter<Events>} */
    events: Emitter<Events>;
    /** After a bye, the player is never signed in afresh. */
    leaving: boolean;
    /** Whether the lobby closed the last welcomed connection because it had lost its state. */
    stateLost: boolean;
    /** @private */
    private stateChanged;
    /** @private */
    private presenceReceived;
    /** @private */
    private memory;
    /** @private */
    private calls;
    /** @private */
    private address;
    /** @private The ids of the last `found` and `start`. They are not saved, since a reloaded page needs those again. */
    private seen;
    /** @private @type {Link | null} */
    private link;
    /** @private */
    private failures;
    /** @private @type {ReturnType<typeof setTimeout> | undefined} */
    private timer;
    /** @private @type {{resolve: () => void, reject: (error: LobbyError) => void}[]} */
    private awaitingWelcome;
    /** @returns {Promise<void>} */
    start(): Promise<void>;
    /** @param {LobbyError} [cause] */
    stop(cause?: LobbyError | undefined): void;
    /**
     * @param {string} type
     * @param {object} [fields]
     * @param {() => void} [applied] Runs on the lobby's `ok`, before its next message.
     * @param {() => boolean} [wanted] Once this is false the request is not sent any more, and may never settle.
     * @returns {Promise<void>}
     */
    request(type: string, fields?: object | undefined, applied?: (() => void) | undefined, wanted?: (() => boolean) | undefined): Promise<void>;
    /**
     * Makes a request whose `ok` holds something.
     * @param {string} type
     * @param {object} [fields]
     * @returns {Promise<Message | undefined>}
     */
    query(type: string, fields?: object | undefined): Promise<Message | undefined>;
    /**
     * Makes a request that may take several frames.
     * @param {(nextId: () => string) => import('./pieces.js').Piece[]} encode
     * @param {() => void} applied Runs on the lobby's last `ok`, before its next message.
     * @param {() => void} [partlyApplied] Runs if the lobby refuses a piece after the first.
     * @returns {Promise<void>}
     */
    requestInPieces(encode: (nextId: () => string) => import('./pieces.js').Piece[], applied: () => void, partlyApplied?: (() => void) | undefined): Promise<void>;
    /** @private */
    private checkOpen;
    /** @param {Partial<State>} changes */
    publish(changes: Partial<State>): void;
    /** @private */
    private dial;
    /**
     * @private
     * @param {Link} link
     * @param {Message} welcome
     * @param {boolean} resumed
     */
    private welcomed;
    /**
     * @private
     * @param {Message} message
     */
    private received;
    /**
     * Passes on a message that changes no state: as its own event if its type has one, and otherwise as `message`.
     * @private
     * @param {Message} message
     */
    private emitMessage;
    /**
     * @private
     * @param {Link} link
     * @param {LobbyError} error
     */
    private ended;
    /**
     * Clears the resume secret or the guest token if the error rejects it, and returns whether it did.
     * @private
     * @param {LobbyError} error
     */
    private dropRejectedSecret;
}
export type Message = import('./protocol.js').Message;
export type State = import('./state.js').State;
export type ClientEvents = {
    /**
     * Each new state, before the events that follow from it.
     */
    change: State;
    /**
     * Each match that is offered, once.
     */
    found: import('./protocol.gen.js').Match;
    /**
     * Each game that the player enters, once.
     */
    start: import('./protocol.gen.js').Game;
    /**
     * Each result, once.
     */
    result: import('./protocol.gen.js').Result;
    /**
     * Each notice, once.
     */
    notice: import('./protocol.gen.js').Notice;
    /**
     * The statuses that are new or have changed in `state.presence`.
     */
    presence: import('./state.js').Statuses;
    /**
     * The errors that no request returns.
     */
    error: LobbyError;
    /**
     * Messages of a type that the client does not know.
     */
    message: Message;
};
export type MessageEvents = import('./protocol.gen.js').MessageEvents;
export type Events = ClientEvents & MessageEvents;
import { Clock } from "./clock.js";
import { Emitter } from "./emitter.js";
import { LobbyError } from "./error.js";
