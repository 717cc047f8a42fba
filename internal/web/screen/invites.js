// The invites that the player can accept.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { t } from './texts.js';
import { avatar, nameOf } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** So many are shown at once, newest first. Answering one brings up the next. */
const MAX_SHOWN = 3;

/** @param {App} app */
export function invites(app) {
  return app.state.invites.slice(-MAX_SHOWN).reverse().map((invite) => {
    const name = nameOf(invite.from);
    return h('div.banner.invite', { key: invite.id },
      avatar(name),
      h('p.grow', {}, t(`invites.to.${invite.target}`, { name: `\u2068${name}\u2069` })), // as <bdi> would, these keep a name from reordering the sentence
      h('div.row', {},
        button(t('check.decline'), () => app.attempt(app.client.declineInvite(invite.id), 'invite'), { class: 'small', 'aria-label': t('invites.declineFrom', { name }) }),
        button(t('check.accept'), () => app.attempt(accept(app, invite), 'invite'), { class: 'small primary', 'aria-label': t('invites.acceptFrom', { name }) })));
  });
}

/**
 * A player who is alone in a party loses nothing by leaving it for another.
 * @param {App} app
 * @param {import('/client/index.js').Invite} invite
 */
async function accept({ client, state: { party } }, { id, target }) {
  if (target === 'party' && party?.members.length === 1) await client.leaveParty();
  await client.acceptInvite(id);
}
