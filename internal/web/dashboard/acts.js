// All that an operator can do. action.js runs these.

import { field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';

/**
 * @typedef {object} Act
 * @property {string} label Of its button, and of the button that confirms it.
 * @property {string} [subject] Whom or what it is done to, as the operator knows it.
 * @property {string} [id] The subject's id, since names can be alike.
 * @property {import('./types.js').Scope} scope What the key needs for it.
 * @property {string} [warning] What it does. An act that has one is confirmed first.
 * @property {boolean} [harsh] Its button is red.
 * @property {import('../ui/dom.js').Child[]} [fields] What the confirmation asks for.
 * @property {(values: Record<string, string>) => [method: string, path: string[], body?: object]} request
 * @property {string} done What to say once it has worked.
 */

/** @typedef {import('./types.js').Player} Player */

const TERMS = [['1h', '1 hour'], ['1d', '1 day'], ['7d', '7 days'], ['30d', '30 days'], ['', 'For good']];

const REASON = 'Reason, which the player is shown';
/** The reason for a kick travels in the socket's close frame, which holds this much. */
const KICK_BYTES = 123;

const kickField = field(REASON, {
  name: 'reason',
  oninput(/** @type {{target: HTMLInputElement}} */ { target }) {
    const bytes = new TextEncoder().encode(target.value).length;
    target.setCustomValidity(bytes > KICK_BYTES ? `This is ${bytes} bytes long, and a kick holds ${KICK_BYTES}. Please shorten it.` : '');
  },
});
const sanctionFields = [field(REASON, { name: 'reason', maxlength: 500 }), select('How long', TERMS, '1d', { name: 'for' })];
const textField = h('label.field', {}, h('span', {}, 'Text'), h('textarea', { name: 'text', required: true, maxlength: 1000, rows: 3 }));

/** @param {Record<string, string>} values */
const sanction = (values) => ({ reason: values.reason, for: values.for || undefined });

/**
 * @param {Player} player
 * @returns {Record<'message' | 'kick' | 'ban' | 'unban' | 'mute' | 'unmute' | 'unlock', Act>}
 */
export function playerActs({ id, data }) {
  const common = { subject: data?.name || id, id, scope: /** @type {const} */ ('support') };
  return {
    message: {
      ...common, label: 'Message', fields: [textField], done: 'The message is sent.',
      warning: 'They get it as an announcement, if they are connected now. It is not kept for later.',
      request: ({ text }) => ['POST', ['announcements'], { text, players: [id] }],
    },
    kick: {
      ...common, label: 'Kick', harsh: true, fields: [kickField], done: 'The player is kicked.',
      warning: 'They leave their party, room, queue and game, and are disconnected. They can sign in again at once.',
      request: ({ reason }) => ['POST', ['players', id, 'kick'], { reason }],
    },
    ban: {
      ...common, label: 'Ban', harsh: true, fields: sanctionFields, done: 'The player is banned.',
      warning: 'They are kicked, and cannot sign in until the ban ends or is lifted.',
      request: (values) => ['PUT', ['players', id, 'ban'], sanction(values)],
    },
    unban: {
      ...common, label: 'Lift ban', done: 'The ban is lifted.',
      warning: 'They can sign in again at once.',
      request: () => ['DELETE', ['players', id, 'ban']],
    },
    mute: {
      ...common, label: 'Mute', fields: sanctionFields, done: 'The player is muted.',
      warning: 'They can play, but cannot chat until the mute ends or is lifted.',
      request: (values) => ['PUT', ['players', id, 'mute'], sanction(values)],
    },
    unmute: { ...common, label: 'Unmute', done: 'The player can chat again.', request: () => ['DELETE', ['players', id, 'mute']] },
    unlock: { ...common, label: 'Clear lock', done: 'The lock is cleared.', request: () => ['DELETE', ['players', id, 'lock']] },
  };
}

/**
 * @param {import('./types.js').Match} match
 * @returns {Record<'void' | 'revert', Act>}
 */
export function matchActs({ id }) {
  const common = { subject: `match ${id.slice(0, 8)}`, id, scope: /** @type {const} */ ('matches'), harsh: true };
  return {
    void: {
      ...common, label: 'Void', done: 'The match is voided.',
      warning: 'The game ends for all its players and changes no rating. A result that comes later is refused. This cannot be undone.',
      request: () => ['DELETE', ['matches', id]],
    },
    revert: {
      ...common, label: 'Revert', done: 'The match is reverted.',
      warning: 'Each of its players loses the rating that it gave them, or gets back what it took. Their later games stand. This cannot be undone.',
      request: () => ['POST', ['matches', id, 'revert']],
    },
  };
}

/**
 * Pauses a mode, or resumes it if it is paused.
 * @param {import('./types.js').Queue} queue
 * @returns {Act}
 */
export function pauseAct({ mode, paused }) {
  const path = ['modes', mode, 'pause'];
  if (paused) return { label: 'Resume', subject: mode, scope: 'operate', done: 'The mode is resumed.', request: () => ['DELETE', path] };
  return {
    label: 'Pause', subject: mode, scope: 'operate', done: 'The mode is paused.', request: () => ['PUT', path],
    warning: 'It will refuse new tickets and make no matches until it is resumed. Those who wait keep their places until they time out, and games go on.',
  };
}

/** @type {Act} */
export const announceAct = {
  label: 'Announce', scope: 'support', fields: [textField], done: 'The announcement is sent.',
  warning: 'Every player who is connected to the realm gets this at once. It cannot be taken back.',
  request: ({ text }) => ['POST', ['announcements'], { text }],
};
