// A room: its code, its members, what they can start, and their chat.

import { h } from '../ui/dom.js';
import { finder } from './finder.js';
import { canQueue, queueStatus } from './queue.js';
import { avatar, badge, button, empty, form, modeName, nameOf } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('/client/index.js').Room} Room */

/**
 * @param {App} app
 * @param {Room} current
 */
export function room(app, current) {
  const { client, state } = app;
  const facts = [current.private ? 'Private' : 'Public', !current.open && 'Locked', modeName(state, current.mode) || 'Custom', current.settings?.map];
  const seated = current.members.filter((each) => !each.spectator).length;
  const free = current.maxPlayers - seated;
  return h('div.stack', {},
    h('div.row.spread', {},
      h('div', {}, h('p.eyebrow', {}, facts.filter((fact) => fact && typeof fact === 'string').join(' · ')), h('h1', { tabindex: -1 }, h('bdi', {}, current.name))),
      invitation(app, current.code)),
    queueStatus(app),
    h('div.columns', {},
      h('div.stack', {},
        state.search && finder(app, state.search),
        h('section.panel.stack', {},
          h('div.row', {},
            h('h2.grow', {}, `Players ${seated}/${current.maxPlayers}`),
            current.host === state.playerId && button('Settings', () => app.set({ dialog: 'settings' }), { class: 'small', disabled: current.stage !== 'lobby' }),
            button('Leave room', () => app.attempt(client.leaveRoom()), { class: 'small' })),
          h('ul.list.members', {},
            current.members.map((each) => member(app, current, each)),
            free > 0 && h('li.vacant', {}, free === 1 ? '1 free seat' : `${free} free seats`)),
          actions(app, current))),
      chat(app)));
}

/**
 * @param {App} app
 * @param {string} code
 */
function invitation(app, code) {
  const link = `${location.origin}${location.pathname}${location.search}#join=${code}`;
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
      app.tell('The link is copied');
    } catch {
      app.tell(`Share ${link} with your friends`); // a page over plain HTTP has no clipboard
    }
  };
  return h('div.row.code', {}, h('output', { 'aria-label': 'Room code' }, code), button('Copy link', copy, { class: 'small' }));
}

/**
 * @param {App} app
 * @param {Room} current
 * @param {import('/client/index.js').Member} player
 */
function member(app, current, player) {
  const { client, state } = app;
  const name = nameOf(player);
  const about = [player.id === current.host && '★ Host', player.id === state.playerId && 'You', !player.spectator && `Team\u00a0${player.team + 1}`];
  const readiness = player.ready ? badge('Ready', 'good') : badge('Not ready');
  const standing = player.spectator ? badge('Spectator') : readiness;
  return h('li', { key: player.id, class: !player.connected && 'away' },
    avatar(name),
    h('div.grow', {}, h('strong', {}, h('bdi', {}, name)), h('small', {}, about.filter(Boolean).join(' · '))),
    player.id === state.playerId && !player.spectator && current.stage === 'lobby' && current.maxPlayers > 1 && h('div.tools', {},
      button('Switch team', () => app.attempt(client.setTeam(player.team === 0 ? 1 : 0)), { class: 'quiet small' })),
    current.host === state.playerId && player.id !== state.playerId && h('div.tools', {},
      button('Make host', () => app.attempt(client.promote(player.id)), { class: 'quiet small', 'aria-label': `Make host: ${name}` }),
      button('Kick', () => app.attempt(client.kick(player.id)), { class: 'quiet small', 'aria-label': `Kick ${name}` })),
    player.connected ? standing : badge('Reconnecting', 'warn'));
}

/**
 * @param {App} app
 * @param {Room} current
 */
function actions(app, current) {
  const { client, state } = app;
  if (current.stage === 'playing') return h('p.muted', {}, 'The others are in a game.');
  if (current.stage !== 'lobby') return null;
  const me = current.members.find((player) => player.id === state.playerId);
  const ready = me?.ready;
  const allReady = current.members.every((player) => player.ready || player.spectator);
  const watched = current.members.some((player) => player.spectator); // such a room cannot queue
  const hosting = current.host === state.playerId;
  const modes = state.modes.filter((mode) => !watched && (mode.partySizes?.includes(current.members.length) ?? mode.teamSize >= current.members.length));
  return [
    h('div.row.actions', {},
      !me?.spectator && button(ready ? 'Not ready' : 'Ready up', () => app.attempt(client.setReady(!ready)), { key: 'ready', class: !ready && 'primary' }),
      hosting && button('Start game', () => app.attempt(client.startRoom()), { class: allReady && 'primary', disabled: !allReady }),
      hosting && modes.map(({ id }) => button(`Queue for ${modeName(state, id)}`, () => app.attempt(client.joinQueue(id)), { key: `queue ${id}`, disabled: !allReady || !canQueue(app) })),
      hosting && button('Find a server', () => app.set({ dialog: 'criteria' }))),
    h('small', {}, allReady ? `Everyone is ready${hosting ? '' : ', and the host can start'}.` : 'The host can start or queue once everyone is ready.'),
  ];
}

/** @param {App} app */
function chat(app) {
  /**
   * @param {Record<string, string>} values
   * @param {HTMLFormElement} element
   */
  const say = async ({ text }, element) => {
    if (!text.trim()) return;
    const input = /** @type {HTMLInputElement} */ (element.elements.namedItem('text'));
    input.value = '';
    const sent = await app.attempt(app.client.chat(text));
    if (!sent && !input.value) input.value = text;
  };
  const lines = app.chat.map(({ key, name, text, mine }) => h('p', { key, class: mine && 'mine' }, h('bdi', {}, name), h('bdi', {}, text)));
  return h('section.panel.stack', {},
    h('h2', {}, 'Chat'),
    h('div.log', { role: 'log', tabindex: 0, 'aria-label': 'Chat' },
      lines.length > 0 ? h('div', {}, lines) : empty('All quiet', 'Only this room hears what you say.')),
    form('row say', say,
      h('input', { name: 'text', placeholder: 'Say something', 'aria-label': 'Message', autocomplete: 'off', enterkeyhint: 'send' }),
      h('button', {}, 'Send')));
}
