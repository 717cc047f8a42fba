// One chat for the room, the party, the team and the game.

import { form } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { settings } from './settings.js';
import { t } from './texts.js';
import { empty, nameOf, panel } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('/client/index.js').State} State */
/** @typedef {'room' | 'party' | 'team' | 'game'} Scope */

const MAX_LINES = 100;

export class ChatLog {
  constructor() {
    /** @type {{key: number, scope: Scope, name: string, text: string, mine: boolean}[]} */
    this.lines = [];
    this.count = 0;
    /** Where the player has chosen to speak, if they have. */
    this.scope = '';
  }

  /**
   * @param {import('/client/index.js').Chat} said
   * @param {State} state
   */
  add({ from, text, scope }, { room, party, game, playerId }) {
    const known = [...(room?.members ?? []), ...(party?.members ?? []), ...(game?.spectators ?? []), ...(game?.teams ?? []).flatMap((team) => team.players)];
    const name = nameOf(known.find(({ id }) => id === from) ?? {});
    this.lines.push({ key: ++this.count, scope: scope ?? 'room', name, text, mine: from === playerId });
    this.lines = this.lines.slice(-MAX_LINES);
  }

  /**
   * Forgets what was said in a group that the player has left.
   * @param {State} state
   * @param {State} before
   */
  follow(state, before) {
    this.lines = this.lines.filter(({ scope }) => {
      const part = scope === 'team' ? 'game' : scope;
      return state[part]?.id === before[part]?.id;
    });
  }
}

/**
 * Returns where the player can speak, the likeliest first.
 * @param {State} state
 */
function scopesOf({ room, party, game }) {
  const teams = game?.teams.filter(({ players }) => players.length > 0) ?? [];
  const hasTeams = teams.length > 1 && teams.some(({ players }) => players.length > 1);
  return /** @type {Scope[]} */ ([hasTeams && 'team', game && 'game', room && 'room', party && 'party'].filter(Boolean));
}

/** @param {App} app */
export function chat(app) {
  const { chat: log, client } = app;
  const scopes = scopesOf(app.state);
  if (scopes.length === 0) return null;
  const scope = scopes.find((each) => each === log.scope) ?? scopes[0];
  /**
   * @param {Record<string, string>} values
   * @param {HTMLFormElement} element
   */
  const say = async ({ text }, element) => {
    if (!text.trim()) return;
    const input = /** @type {HTMLInputElement} */ (element.elements.namedItem('text'));
    input.value = '';
    const sent = await app.attempt(scope === 'room' ? client.chat(text) : scope === 'party' ? client.partyChat(text) : client.gameChat(text, scope));
    if (!sent && !input.value) input.value = text;
  };
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    log.scope = target.value;
    app.draw();
  };
  const lines = log.lines.map((line) => h('p', { key: line.key, class: line.mine && 'mine' },
    scopes.length > 1 && h('small', {}, t(`chat.scope.${line.scope}`)), h('bdi.speaker', {}, line.name), h('bdi', {}, line.text)));
  return panel('chat', t('chat.title'),
    h('div.log', { role: 'log', tabindex: 0, 'aria-label': t('chat.title') }, lines.length > 0 ? h('div', {}, lines) : empty(t('chat.empty'), t('chat.emptyAdvice'))),
    // The key makes a new control for new options, so that it never shows one scope while another is used.
    scopes.length > 1 && h('select', { key: scopes.join(), name: 'scope', 'aria-label': t('chat.to'), onchange },
      scopes.map((each) => h('option', { key: each, value: each, selected: each === scope }, t(`chat.scope.${each}`)))),
    form('row say', say,
      h('input', { name: 'text', placeholder: t('chat.message'), 'aria-label': t('chat.message'), maxlength: settings.maxChat, autocomplete: 'off', enterkeyhint: 'send' }),
      h('button', {}, t('chat.send'))));
}
