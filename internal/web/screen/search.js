// Starting a search for a match, with the dialog for what its modes ask of the player.

import { checkbox } from '../ui/controls.js';
import { Draft } from './questions.js';
import { questionsFor } from './queuer.js';
import { list, t } from './texts.js';
import { formDialog, modeName } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export const canQueue = (app) => !app.busy && app.state.lockedUntil <= app.client.now();

/**
 * Whether a mode takes so many players on one ticket.
 * @param {import('/client/index.js').Mode} mode
 * @param {number} players
 */
export const fits = (mode, players) => mode.partySizes?.includes(players) ?? players <= mode.teamSize;

/** @param {string[]} modes */
export const hasChoices = (modes) => questionsFor(modes).length > 0;

/**
 * Queues for these modes, once the player has answered what they ask.
 * @param {App} app
 * @param {string[]} modes
 */
export function search(app, modes) {
  const mayRefuseStrangers = modes.every((id) => app.state.modes.find((mode) => mode.id === id)?.allowNoFill);
  if (!hasChoices(modes) && !mayRefuseStrangers) {
    app.submit(app.queuer.join({ modes, noFill: false }), 'queue');
    return;
  }
  const draft = new Draft(app, questionsFor(modes));
  /** @param {Record<string, string>} values */
  const join = ({ noFill }) => app.submit(app.queuer.join({ modes, noFill: Boolean(noFill) }, draft.answers, () => app.dialog === dialog), 'queue');
  /** @type {import('./app.js').Dialog} */
  const dialog = () => formDialog(app, titleOf(app, modes), t('modes.find'), join,
    draft.controls(),
    mayRefuseStrangers && checkbox(t('choices.noFill'), 'noFill', app.queuer.last?.noFill));
  app.show(dialog);
}

/**
 * Asks the same of a player whose leader or host starts the search.
 * @param {App} app
 * @param {string[]} modes
 */
export function openChoices(app, modes) {
  const draft = new Draft(app, questionsFor(modes));
  app.show(() => formDialog(app, titleOf(app, modes), t('common.save'), () => app.submit(app.queuer.answer(draft.questions, draft.answers), 'queue'), draft.controls()));
}

/**
 * @param {App} app
 * @param {string[]} modes
 */
const titleOf = (app, modes) => list(modes.map((id) => modeName(app.state, id)));
