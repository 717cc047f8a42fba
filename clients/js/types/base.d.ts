/** @typedef {import('./session.js').Events} Events */
/** The hand-written part of `LobbyClient`, which extends it with a generated method for each plain request. */
export class BaseClient {
    /** @param {import('./options.js').Options} options */
    constructor(options: import('./options.js').Options);
    /** @private @type {Session} */
    private session;
    /** @private @type {Ticket} */
    private ticket;
    /** @private @type {Upkeep} */
    private upkeep;
    /** @private @type {Presence} */
    private presence;
    /**
     * With `getSnapshot`, this fits React's `useSyncExternalStore`. Both work unbound.
     * @type {(listener: () => void) => () => void}
     */
    subscribe: (listener: () => void) => () => void;
    /** Returns the same object until something changes. */
    getSnapshot: () => Readonly<import("./state.js").State>;
    get state(): Readonly<import("./state.js").State>;
    get phase(): import("./state.js").Phase;
    /**
     * Listens to an event, until the returned function is called.
     * @template {keyof Events} Name
     * @param {Name} event
     * @param {(value: Events[Name]) => void} listener
     * @returns {() => void}
     */
    on<Name extends keyof import("./protocol.gen.js").MessageEvents | keyof import("./session.js").ClientEvents>(event: Name, listener: (value: import("./session.js").Events[Name]) => void): () => void;
    /** The time on the lobby's clock, in Unix milliseconds, however wrong the local one is. */
    now(): number;
    /** Signs in or resumes, and stays connected. It rejects if the lobby turns the player away, or the address is wrong. */
    connect(): Promise<void>;
    /** Drops the connection. The player keeps their place for the reconnect window, and `connect` resumes it. */
    close(): void;
    /** Leaves everything at once, and closes the client even if that fails. */
    bye(): Promise<void>;
    /**
     * Sends any request of the protocol.
     * @param {string} type
     * @param {object} [fields]
     */
    request(type: string, fields?: object | undefined): Promise<void>;
    /**
     * Sends a request, and returns one field of its `ok`.
     * @protected
     * @param {string} type
     * @param {string} field
     * @param {object} [fields]
     * @returns {Promise<any>}
     */
    protected query(type: string, field: string, fields?: object | undefined): Promise<any>;
    /**
     * Renames the player, also for later sign-ins.
     * @param {string} name
     */
    setName(name: string): Promise<void>;
    /**
     * Keeps `state.rooms` filled, on this connection and those that follow.
     * @param {import('./protocol.gen.js').RoomFilter} [filter]
     */
    watchRooms(filter?: import("./protocol.gen.js").RoomFilter | undefined): Promise<void>;
    /** Ends `watchRooms`, and empties `state.rooms`. */
    unwatchRooms(): Promise<void>;
    /**
     * Keeps `state.presence` filled with where these players are, on this connection and those that follow. It replaces
     * the last list, unless it is refused. An empty list ends the watch. A list that is too long for one message is sent
     * in pieces.
     * @param {readonly string[]} players Their ids.
     */
    watchPresence(players: readonly string[]): Promise<void>;
    /**
     * Queues the player alone, or the room that they host, or else the party that they lead.
     * @param {string} mode
     * @param {{noFill?: boolean, noBackfill?: boolean}} [options]
     */
    joinQueue(mode: string, options?: {
        noFill?: boolean | undefined;
        noBackfill?: boolean | undefined;
    } | undefined): Promise<void>;
    /**
     * Queues for several modes at once. The first match in any of them ends the wait.
     * @param {readonly string[]} modes
     * @param {{noFill?: boolean, noBackfill?: boolean}} [options]
     */
    joinQueues(modes: readonly string[], options?: {
        noFill?: boolean | undefined;
        noBackfill?: boolean | undefined;
    } | undefined): Promise<void>;
    /** Withdraws the ticket, or calls off its retry. */
    leaveQueue(): Promise<void>;
}
export type Events = import('./session.js').Events;
