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
    constructor(settings: import('./options.js').Settings, handlers: LinkHandlers, address?: import("./address.js").Address | undefined);
    /** @private */
    private settings;
    /** @private */
    private handlers;
    /** @private */
    private address;
    /** @private @type {AbortController | null} Is set while the address is being asked. */
    private asking;
    /** @private */
    private opened;
    /** @private @type {import('./transport.js').Connection | null} */
    private connection;
    /** @private @type {ReturnType<typeof setTimeout> | undefined} */
    private timer;
    /** @private */
    private patcher;
    /** @private */
    private closed;
    /** @private Whether any message has arrived since the last ping. */
    private receivedSincePing;
    /** When the welcome came, on the monotonic clock. */
    welcomedAt: number;
    /** @param {Promise<Message>} greeting The hello, which may have to wait for a token. */
    open(greeting: Promise<Message>): Promise<void>;
    /** @param {string} frame */
    send(frame: string): void;
    close(): void;
    /**
     * @private
     * @param {string} hello
     */
    private dial;
    /**
     * @private
     * @param {number} [code]
     * @param {string} [reason]
     */
    private disconnected;
    /**
     * @private
     * @param {string} text
     */
    private receive;
    /**
     * Schedules the next ping. The timeout starts when it is sent, since a hidden tab's timers can run a minute late.
     * @private
     * @param {number} ms
     */
    private pingIn;
    /**
     * @private
     * @param {string} why
     */
    private drop;
    /**
     * @private
     * @param {LobbyError} error
     */
    private end;
}
export type Message = import('./protocol.js').Message;
export type LinkHandlers = {
    welcomed: (welcome: Message) => void;
    received: (message: Message) => void;
    /**
     * Not called after `close`.
     */
    ended: (error: LobbyError) => void;
};
import { LobbyError } from "./error.js";
