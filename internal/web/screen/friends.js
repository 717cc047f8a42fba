// The player's friends. The studio's script lists them, and the lobby says where they are.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { settings, shows } from './settings.js';
import { t } from './texts.js';
import { panel, pending, playerRow } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('./settings.js').Friend} Friend */

/** The most players whose presence one player can watch. */
const MAX_FRIENDS = 500;
const REFRESH_MS = 60 * 1000;

export class Friends {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    /** @type {Friend[]} */
    this.all = [];
    this.failed = false;
    /**
     * The list that the lobby watches, and for which client.
     * @private
     * @type {{client: unknown, ids: string}}
     */
    this.watched = { client: null, ids: '' };
    setInterval(() => app.state.status === 'connected' && !document.hidden && this.load(), REFRESH_MS);
  }

  async load() {
    const { client, script, draw } = this.app;
    try {
      const listed = [...((await script.friends?.(client)) ?? []), ...(settings.dev?.friends ?? [])];
      const byId = new Map(listed.map(({ id, name }) => [String(id), { id: String(id), name: String(name ?? '') }]));
      byId.delete(client.state.playerId ?? '');
      this.all = [...byId.values()].slice(0, MAX_FRIENDS).sort((a, b) => a.name.localeCompare(b.name, settings.language));
      await this.watch(client, this.all.map(({ id }) => id));
      this.failed = false;
    } catch (error) {
      console.debug('the friends could not be loaded:', error);
      this.failed = true;
    }
    draw();
  }

  /**
   * @private
   * @param {import('/client/index.js').LobbyClient} client
   * @param {string[]} ids
   */
  async watch(client, ids) {
    const known = this.watched.client === client ? this.watched.ids : '[]';
    if (!settings.presence || JSON.stringify(ids) === known) return;
    await client.watchPresence(ids);
    this.watched = { client, ids: JSON.stringify(ids) };
  }
}

/** @param {App} app */
export function friends(app) {
  const { all, failed } = app.friends;
  const { presence } = app.state;
  if (all.length === 0) return failed && panel('friends', t('friends.title'), pending(t('friends.failed'), () => app.friends.load()));
  // Only being offline moves a friend, so that a button seldom slips away under the pointer.
  const isAway = (/** @type {Friend} */ { id }) => presence[id] === 'offline';
  const target = inviteTarget(app);
  return panel('friends', t('friends.title'), h('ul.list', {}, [...all.filter((friend) => !isAway(friend)), ...all.filter(isAway)].map(({ id, name }) => {
    const row = playerRow({ id, data: { name } }, [presence[id] && t(`friends.status.${presence[id]}`)],
      target && !target.members.some((member) => member.id === id)
        && button(t('friends.invite'), () => invite(app, { id, name }, target.kind), { class: 'small', 'aria-label': t('friends.inviteNamed', { name }) }));
    row.props['data-status'] = presence[id];
    return row;
  })));
}

/**
 * Returns what an invite would be to now, and who is in that already.
 * @param {App} app
 * @returns {{kind: 'party' | 'room' | 'game', members: {id: string}[]} | null}
 */
function inviteTarget({ state, busy }) {
  const { game, room, party, modes, playerId } = state;
  const team = game?.teams.findIndex(({ players }) => players.some(({ id }) => id === playerId));
  if (game?.emptySeats?.some((seat) => seat.team === team) && modes.find(({ id }) => id === game.mode)?.coop) {
    return { kind: 'game', members: game.teams.flatMap(({ players }) => players) };
  }
  if (room) return { kind: 'room', members: room.members };
  return party || (shows('parties') && !busy) ? { kind: 'party', members: party?.members ?? [] } : null;
}

/**
 * @param {App} app
 * @param {Friend} friend
 * @param {'party' | 'room' | 'game'} target
 */
async function invite(app, { id, name }, target) {
  const { client } = app;
  // Requests apply in order. If the party was made a moment ago by another invite, this refusal does no harm.
  if (target === 'party' && !app.state.party) client.createParty().catch(() => {});
  if (await app.attempt(client.sendInvite(id, target), 'invite')) app.tell(t('friends.invited', { name }));
}
