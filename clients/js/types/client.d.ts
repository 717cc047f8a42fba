/** @typedef {import('./session.js').Events} Events */
/**
 * One player's connection to Foyer. A request resolves once `state` shows its effect, or rejects with a
 * `LobbyError`. One that is made while the client connects or reconnects waits for the connection.
 */
export class LobbyClient {
    /** @param {import('./options.js').Options} options */
    constructor(options: import('./options.js').Options);
    /** @private @type {Session} */
    private session;
    /** @private @type {Ticket} */
    private ticket;
    /** @private @type {Upkeep} */
    private upkeep;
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
    on<Name extends keyof import("./session.js").Events>(event: Name, listener: (value: import("./session.js").Events[Name]) => void): () => void;
    /** The time on the lobby's clock, in Unix milliseconds, however wrong the local one is. */
    now(): number;
    /** Signs in or resumes, and stays connected. It rejects if the lobby turns the player away for good. */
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
     * Renames the player, also for later sign-ins.
     * @param {string} name
     */
    setName(name: string): Promise<void>;
    /**
     * Sets attributes by name; `null` clears one.
     * @param {Record<string, unknown>} attributes
     */
    setAttributes(attributes: Record<string, unknown>): Promise<void>;
    /**
     * Keeps `state.rooms` filled, on this connection and those that follow.
     * @param {import('./protocol.js').RoomFilter} [filter]
     */
    watchRooms(filter?: import("./protocol.js").RoomFilter | undefined): Promise<void>;
    /** Ends `watchRooms`, and empties `state.rooms`. */
    unwatchRooms(): Promise<void>;
    /**
     * Opens a room, with the player as its host.
     * @param {import('./protocol.js').RoomOptions} options
     */
    createRoom(options: import('./protocol.js').RoomOptions): Promise<void>;
    /**
     * Changes the fields given. For the host.
     * @param {import('./protocol.js').RoomChanges} changes
     */
    updateRoom(changes: import('./protocol.js').RoomChanges): Promise<void>;
    /**
     * Enters a public room.
     * @param {string} roomId
     */
    joinRoom(roomId: string): Promise<void>;
    /**
     * Enters a public or private room.
     * @param {string} code
     */
    joinRoomByCode(code: string): Promise<void>;
    /**
     * Enters the fullest room that is offered with such properties, or creates one.
     * @param {import('./protocol.js').FindOptions} options
     */
    findRoom(options: import('./protocol.js').FindOptions): Promise<void>;
    /** Leaves the room. */
    leaveRoom(): Promise<void>;
    /** Sets the player's ready flag in the room. */
    setReady(ready?: boolean): Promise<void>;
    /**
     * Picks a team, counted from 0, for the room's own game.
     * @param {number} team
     */
    setTeam(team: number): Promise<void>;
    /**
     * Says something to the room.
     * @param {string} text
     */
    chat(text: string): Promise<void>;
    /**
     * Removes a member for good. For the host.
     * @param {string} playerId
     */
    kick(playerId: string): Promise<void>;
    /**
     * Hands the room to a member. For the host.
     * @param {string} playerId
     */
    promote(playerId: string): Promise<void>;
    /** Starts the room's own game. For the host. */
    startRoom(): Promise<void>;
    /**
     * Queues the player or, for a host, the room as a party.
     * @param {string} mode
     * @param {{noFill?: boolean}} [options]
     */
    joinQueue(mode: string, options?: {
        noFill?: boolean | undefined;
    } | undefined): Promise<void>;
    /** Withdraws the ticket, or calls off its retry. */
    leaveQueue(): Promise<void>;
    /** Says yes to a ready check, by default the current one. */
    accept(matchId?: string | undefined): Promise<void>;
    /** Says no, which locks the player out of the queue for a while. */
    decline(matchId?: string | undefined): Promise<void>;
    /** Says that the game, by default the current one, has loaded. */
    gameLoaded(matchId?: string | undefined): Promise<void>;
    /** Gives `state.game` a fresh `joinToken`, and `state.p2p` a fresh TURN credential, as a resume does. */
    rejoin(matchId?: string | undefined): Promise<void>;
    /** Leaves the game. */
    leaveGame(matchId?: string | undefined): Promise<void>;
    /** Ends the room's own game, or a player-hosted one. For the host. */
    finishGame(matchId?: string | undefined): Promise<void>;
    /** Looks for a server with the room's criteria, and polls until it has one. For the host. */
    startSearch(): Promise<void>;
    /**
     * Takes one of the search's candidates. For the host.
     * @param {string} serverId
     */
    pickServer(serverId: string): Promise<void>;
    /** Ends the search, and gives up its server. For the host. */
    cancelSearch(): Promise<void>;
    /** @param {string} address The player's public address, which only peers see. `''` takes it back. */
    reportAddress(address: string): Promise<void>;
    /** Makes peers of the room's present members. For the host. */
    startP2P(): Promise<void>;
    /** @param {unknown} details How to connect, as any JSON. For `state.p2p.host`. */
    publishHost(details: unknown): Promise<void>;
    /**
     * @param {string} to The peer who gets it as a `signal` event.
     * @param {unknown} data An offer, an answer or a candidate.
     */
    signal(to: string, data: unknown): Promise<void>;
    /**
     * @param {string | null} to Who gets it as a `relay` event: one of the others or, with `null`, all.
     * @param {unknown} data Up to 1 KiB of JSON.
     */
    relay(to: string | null, data: unknown): Promise<void>;
}
export type Events = import('./session.js').Events;
