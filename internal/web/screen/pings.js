// Measures the round trip to each region, by timing HTTP requests.

/** The first request also opens the connection, so the best of several is taken. */
const SAMPLES = 3;
const TIMEOUT_MS = 3000;

/**
 * Returns the milliseconds to each region that answered.
 * @param {Record<string, string>} urls By region.
 * @returns {Promise<Record<string, number>>}
 */
export async function measure(urls) {
  const pings = await Promise.all(Object.entries(urls).map(async ([region, url]) => /** @type {const} */ ([region, await ping(url)])));
  return Object.fromEntries(pings.filter(([, ms]) => ms < Infinity));
}

/** @param {string} url */
async function ping(url) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  let best = Infinity;
  try {
    for (let i = 0; i < SAMPLES; i++) {
      const sent = performance.now();
      // Any answer will do, so the server needs no CORS headers.
      await fetch(url, { method: 'HEAD', mode: 'no-cors', cache: 'no-store', credentials: 'omit', signal: giveUp.signal });
      best = Math.min(best, Math.ceil(performance.now() - sent));
    }
  } catch {
    // The samples so far stand. With none, the region is out of reach.
  }
  clearTimeout(timer);
  return best;
}
