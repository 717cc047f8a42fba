// Calls of the admin API.

/** The gateway gives up on a query of the history after 10 s, and its reason is better than a timeout. */
const TIMEOUT_MS = 12000;

/** A request that failed. Its status is 0 if the gateway did not answer. */
class RequestError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const statusOf = (error) => (error instanceof RequestError ? error.status : 0);

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/** @typedef {Record<string, string | number>} Query Empty values are left out. */

export class Api {
  /**
   * @param {string} key
   * @param {string} realm Empty for the first realm, and for the status of all.
   */
  constructor(key, realm) {
    // A header holds bytes, so a key beyond ASCII goes as its UTF-8.
    this.bearer = `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`;
    this.realm = realm;
  }

  /**
   * @param {string[]} path
   * @param {Query} [query]
   */
  get(path, query) {
    return this.call('GET', path, { query });
  }

  /**
   * Reads something that may not be there, or may have just ended. The answer is then undefined.
   * @param {string[]} path
   */
  async find(path) {
    try {
      return await this.get(path);
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      throw error;
    }
  }

  /**
   * @param {string} method
   * @param {string[]} path Its segments after /v1.
   * @param {{query?: Query, body?: object}} [request]
   * @returns {Promise<any>}
   */
  async call(method, path, request = {}) {
    const { query, body } = request;
    if (path.some((part) => /^\.\.?$/.test(part))) throw new RequestError(400, 'A browser cannot ask for the ids “.” and “..”.');
    const url = new URL(`../v1/${path.map(encodeURIComponent).join('/')}`, location.href);
    for (const [name, value] of Object.entries({ realm: this.realm, ...query })) {
      if (value !== '') url.searchParams.set(name, String(value));
    }
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
    try {
      const headers = { Authorization: this.bearer, ...(body && { 'Content-Type': 'application/json' }) };
      const response = await fetch(url.href, { method, headers, body: JSON.stringify(body), cache: 'no-store', signal: abort.signal });
      if (response.ok) return response.status === 204 ? undefined : await response.json();
      const problem = await response.json().catch(() => ({})); // a proxy may answer with anything
      throw new RequestError(response.status, `The gateway answers ${response.status}: ${problem.detail ?? response.statusText}.`);
    } catch (error) {
      throw error instanceof RequestError ? error : new RequestError(0, 'The gateway cannot be reached.');
    } finally {
      clearTimeout(timer);
    }
  }
}
