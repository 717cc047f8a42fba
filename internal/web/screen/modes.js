// The modes as cards, from which a player or a party's leader starts a search.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { canQueue, fits, hasChoices, openChoices, search } from './search.js';
import { label, list, number, t } from './texts.js';
import { joined, modeName } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('/client/index.js').Mode} Mode */

/** The most modes that one ticket can wait in. */
const MAX_PICKED = 8;
/** Past this many modes, or letters in a name, the cards get smaller type. */
const MANY = 6;
const LONG = 12;

/** @param {App} app */
export function modeCards(app) {
  const { modes, party, playerId } = app.state;
  const leads = !party || party.leader === playerId;
  const size = party?.members.length ?? 1;
  const picked = modes.filter((mode) => leads && fits(mode, size) && app.queuer.picked.includes(mode.id)).map((mode) => mode.id);
  const mayPick = leads && modes.filter((mode) => fits(mode, size)).length > 1;
  const compact = modes.length > MANY || modes.some(({ id }) => modeName(app.state, id).length > LONG);
  return h('section.stack', { 'aria-label': t('modes.title') },
    !leads && h('p.muted', {}, t('modes.leaderQueues')),
    h('div.modes', { class: compact && 'compact', 'data-count': modes.length }, modes.map((mode) => card(app, mode, { leads, size, mayPick, picked }))),
    mayPick && picked.length < 2 && h('small', {}, t('modes.pickAdvice')),
    picked.length > 1 && button(t('modes.findAny', { count: picked.length }), () => search(app, picked), { key: 'any', class: 'primary find-any', disabled: !canQueue(app) }));
}

/**
 * @param {App} app
 * @param {Mode} mode
 * @param {{leads: boolean, size: number, mayPick: boolean, picked: string[]}} group The player, or their party.
 */
function card(app, mode, { leads, size, mayPick, picked }) {
  const { id } = mode;
  const name = modeName(app.state, id);
  const standing = app.career.standingIn(id);
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    app.queuer.picked = target.checked ? [...picked, id] : picked.filter((other) => other !== id);
    app.draw();
  };
  return h('div.mode', { key: id },
    h('div.row.spread.mode-top', {},
      lineup(mode),
      mayPick && fits(mode, size) && h('input', {
        type: 'checkbox', checked: picked.includes(id), disabled: picked.length === MAX_PICKED && !picked.includes(id),
        'aria-label': t('modes.pick', { mode: name }), title: t('modes.pick', { mode: name }), onchange,
      })),
    h('div', {},
      h('h2', {}, h('bdi', {}, name)),
      h('p', {}, fits(mode, size) ? shapeOf(mode) : t('modes.wrongSize', { count: size })),
      standing && standing.games > 0 && h('p.standing', {}, joined([standing.tier && label(standing.tier), number(standing.rating)]))),
    leads
      ? button(t('modes.find'), () => search(app, [id]), { class: 'primary', 'aria-label': t('modes.findIn', { mode: name }), disabled: !canQueue(app) || !fits(mode, size) })
      : hasChoices([id]) && button(t('modes.choices'), () => openChoices(app, [id]), { 'aria-label': t('modes.choicesIn', { mode: name }) }));
}

/**
 * Little figures for the first two teams.
 * @param {Mode} mode
 */
function lineup(mode) {
  const [mine, theirs] = teamSizes(mode).slice(0, 2).map((size) => Array.from({ length: Math.min(size, 5) }, () => h('i')));
  return h('div.lineup', { 'aria-hidden': 'true' }, mine, theirs && [h('b'), ...theirs]);
}

/** @param {Mode} mode */
export const teamSizes = ({ teams, teamSize, sides }) =>
  /** @type {number[]} */ (sides?.flatMap(({ size, count }) => Array(count).fill(size)) ?? Array(teams).fill(teamSize));

/** @param {Mode} mode */
function shapeOf(mode) {
  const sides = mode.sides?.map(({ name, size, count }) => t('modes.side', { count: count * size, name: label(name) }));
  return sides && sides.length > 1 ? t('modes.versus', { left: sides[0], right: list(sides.slice(1)) }) : describeTeams(teamSizes(mode));
}

/** @param {number[]} sizes */
export function describeTeams(sizes) {
  const [size, ...others] = sizes;
  if (others.length === 0) return t('modes.together', { count: size });
  if (others.length === 1 || others.some((other) => other !== size)) return t('modes.versus', { left: size, right: list(others.map(number)) });
  return size === 1 ? t('modes.freeForAll', { count: sizes.length }) : t('modes.teams', { teams: sizes.length, size });
}
