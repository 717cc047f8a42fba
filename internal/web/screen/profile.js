// The player's name, and the attributes that are theirs in every mode.

import { field } from '../ui/controls.js';
import { Draft } from './questions.js';
import { settings } from './settings.js';
import { t } from './texts.js';
import { formDialog } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function openProfile(app) {
  const draft = new Draft(app, settings.personal ?? []);
  /** @param {string} name */
  const save = async (name) => {
    await app.queuer.answer(draft.questions, draft.answers);
    if (name === app.identity.name.trim()) return;
    await app.client.setName(name);
    app.identity.name = name;
  };
  app.show(() => formDialog(app, t('profile.title'), t('common.save'), ({ name }) => app.submit(save(name.trim()), 'profile'), nameField(app), draft.controls()));
}

/** @param {App} app */
export function nameField({ identity }) {
  return field(t('door.name'), {
    name: 'name', value: identity.name, required: true, pattern: '.*\\S.*', maxlength: settings.maxName, autocomplete: 'nickname',
    readonly: identity.fixedName !== '', mount: (/** @type {HTMLInputElement} */ input) => input.focus(),
  });
}
