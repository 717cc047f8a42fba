// What a player sees until they are signed in.

import { button, form } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { nameField } from './profile.js';
import { settings } from './settings.js';
import { t } from './texts.js';
import { heading } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function door(app) {
  return h('section.panel.stack.door', {}, h('img', { src: settings.logo, alt: '' }), contents(app));
}

/** @param {App} app */
function contents(app) {
  const { identity, failure, link } = app;
  if (!identity.maySignIn) return [heading(t('door.noGuests')), h('p.muted', {}, t('door.noGuestsAdvice'))];
  if (app.state.status !== 'closed') {
    return [heading(t('door.connecting')), h('span.spinner'), h('p.muted', { role: 'status' }, t('door.connectingAdvice'))];
  }
  if (failure) {
    return [heading(t('door.failed')), h('p.banner.bad', { role: 'alert' }, failure), button(t('common.retry'), () => location.reload(), { class: 'primary' })];
  }
  /** @param {Record<string, string>} values */
  const enter = ({ name }) => {
    identity.name = name.trim();
    app.signIn();
  };
  return [
    heading(t('door.welcome', { title: settings.title })),
    h('p.muted', {}, t(link.room || link.party ? 'door.invited' : 'door.pickName')),
    form('stack', enter, nameField(app), h('button.primary', {}, t('door.enter'))),
  ];
}
