/**
 * Builds a connection's first message. A reconnect sends its secret alone, so it works while the studio's
 * sign-in service does not. A secret from storage goes with the token, since it may be that of
 * whoever played in this tab before, and the token then wins.
 * @param {import('./options.js').Settings} settings
 * @param {import('./memory.js').Memory} memory
 * @param {boolean} reconnecting
 * @returns {Promise<import('./protocol.js').Message>}
 */
export function hello({ name, token, steamTicket, version }: import('./options.js').Settings, memory: import('./memory.js').Memory, reconnecting: boolean): Promise<import('./protocol.js').Message>;
