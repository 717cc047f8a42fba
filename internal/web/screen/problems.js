// Puts the lobby's refusals and notices into players' words. The lobby's own messages are English,
// and written for developers.

import { firstKey, t } from './texts.js';

const CLOSE_REPLACED = 4100;

/** @typedef {{code?: string, message: string, closeCode?: number}} Problem */

/**
 * @param {Problem} problem
 * @param {string} [action] What the player was doing, which may have a more exact text.
 */
export function explain(problem, action = '') {
  console.debug(`${action || 'a request'} failed: ${problem.code}: ${problem.message}`);
  const code = problem.closeCode === CLOSE_REPLACED ? 'replaced' : problem.code;
  // The message of a ban, a mute or the permit hook is the studio's reason, and so meant for players.
  return t(firstKey(`error.${action}.${code}`, `error.${code}`, `error.${action}.other`, 'error.other'), { reason: problem.message });
}

/** @param {import('/client/index.js').Notice} notice */
export const describeNotice = (notice) => t(firstKey(`notice.${notice.reason}`, 'notice.other'));
