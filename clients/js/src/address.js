import { LobbyError } from './error.js';

/** Asks a gateway whether a socket can ever open at a URL. A page may send it without a CORS preflight. */
const PROBE_TYPE = 'application/vnd.foyer.probe';

/** A browser logs each request that fails, so during an outage only the first and every eighth failure is probed. */
const PROBE_EVERY = 8;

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
  constructor() {
    /** Whether the address has led to a welcome. After that, even a 404 may be a proxy that is switching gateways. */
    this.proven = false;
    /** @private */
    this.failures = 0;
  }

  /**
   * Returns the error for a socket that never opened, or null if nothing more is known than that.
   * @param {import('./transport.js').Connection | null} connection
   * @param {string} reason What the transport said.
   * @param {AbortSignal} signal
   * @returns {Promise<LobbyError | null>}
   */
  async explain(connection, reason, signal) {
    const url = connection && 'url' in connection ? String(connection['url']) : '';
    if (!/^wss?:/.test(url)) return null; // The game's own transport has its own way to the lobby.
    const status = Number(/^Unexpected server response: (\d+)/.exec(reason)?.[1]);
    if (status) {
      if (isTemporary(status)) return null;
      const answer = await probe(url, signal); // Only for the cause, since the socket may have sent other headers.
      return badAddress(answer?.status === status ? answer : { status });
    }
    if (this.failures++ % PROBE_EVERY !== 0) return null;
    const answer = await probe(url, signal);
    if (answer?.status === 204) {
      return new LobbyError('connection-lost', 'the lobby is there but opened no socket: it is busy, or a proxy blocks WebSockets', { closeCode: 1006 });
    }
    return answer && !isTemporary(answer.status) ? badAddress(answer) : null;
  }
}

/** @param {number} status */
function isTemporary(status) {
  return status >= 500 || status === 408 || status === 429;
}

/** @param {Answer} answer */
function badAddress({ status, detail }) {
  return new LobbyError('bad-address', `the server answered ${status || 'with a redirect'}: ${detail ?? 'there is no lobby at this address'}`);
}

/**
 * Returns null if no answer can be read, or if it says nothing about the address.
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<Answer | null>}
 */
async function probe(url, signal) {
  try {
    const response = await fetch(url.replace(/^ws/, 'http'), {
      headers: { Accept: PROBE_TYPE },
      cache: 'no-store',
      redirect: 'manual', // A WebSocket follows none.
      referrerPolicy: 'origin', // A GET has no Origin header on the page's own origin, so this names it.
      signal,
    });
    const { status, headers } = response;
    // A server that knows no probes, such as an older gateway, only asks for a handshake.
    if (status === 426 || headers.has('Sec-WebSocket-Version')) return null;
    const problem = headers.get('Content-Type') === 'application/problem+json' ? await response.json() : {};
    return { status, detail: problem.detail };
  } catch {
    return null; // Nothing listens, or CORS hides an answer that may be a balancer's 502.
  }
}
