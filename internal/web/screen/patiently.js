// For the requests that the page makes by itself, which may be more than a player may make at once.

/**
 * Makes a request, and once more after the wait that a rate limit asks for.
 * @template T
 * @param {() => Promise<T>} request
 */
export async function patiently(request) {
  try {
    return await request();
  } catch (error) {
    const { code, retryAfterMs } = /** @type {import('/client/index.js').LobbyError} */ (error);
    if (code !== 'rate-limited') throw error;
    await new Promise((resolve) => setTimeout(resolve, retryAfterMs));
    return request();
  }
}
