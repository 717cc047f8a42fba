/**
 * An HTTP answer other than the upgrade.
 * @typedef {object} Answer
 * @property {number} status It is 0 for a redirect in a browser, which hides the number.
 * @property {string} [detail] The cause, if a gateway answered.
 */
/**
 * Tells an address that will never work from an outage. The package `ws` reports the HTTP status of a failed handshake.
 * Other WebSockets hide it, so the same URL is then probed with a plain GET.
 */
export class Address {
    /** Whether the address has led to a welcome. After that, even a 404 may be a proxy that is switching gateways. */
    proven: boolean;
    /** @private */
    private failures;
    /**
     * Returns the error for a socket that never opened, or null if nothing more is known than that.
     * @param {import('./transport.js').Connection | null} connection
     * @param {string} reason What the transport said.
     * @param {AbortSignal} signal
     * @returns {Promise<LobbyError | null>}
     */
    explain(connection: import('./transport.js').Connection | null, reason: string, signal: AbortSignal): Promise<LobbyError | null>;
}
/**
 * An HTTP answer other than the upgrade.
 */
export type Answer = {
    /**
     * It is 0 for a redirect in a browser, which hides the number.
     */
    status: number;
    /**
     * The cause, if a gateway answered.
     */
    detail?: string | undefined;
};
import { LobbyError } from "./error.js";
