// The player's party, or the ways into one.

import { button, field, form } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { shows } from './settings.js';
import { t } from './texts.js';
import { CODE_FIELD, manageButton, panel, playerRow, shareCode } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function party(app) {
  const { client, state: { party: current, room, playerId } } = app;
  if (!current) return shows('parties') && !room && noParty(app);
  const leading = current.leader === playerId;
  const together = room?.members.some(({ id }) => id !== playerId && current.members.some((member) => member.id === id));
  return panel('party', t('party.title'),
    shareCode(app, t('party.code'), 'party', current.code),
    h('ul.list', {}, current.members.map((member) => playerRow(member,
      [member.id === current.leader && `★ ${t('party.leader')}`, member.id === playerId && t('common.you')],
      leading && member.id !== playerId && manageButton(app, member, () => [
        [t('party.makeLeader'), () => client.promoteInParty(member.id)],
        [t('common.kick'), () => client.kickFromParty(member.id)],
      ])))),
    leading && together && button(t('party.recall'), () => app.attempt(client.recallParty())),
    button(t('party.leave'), () => app.attempt(client.leaveParty())));
}

/** @param {App} app */
function noParty(app) {
  const { client, busy } = app;
  return panel('party', t('party.title'),
    h('p.muted', {}, t('party.advice')),
    button(t('party.create'), () => app.attempt(client.createParty(), 'party'), { disabled: busy }),
    form('row fields', (values) => app.attempt(client.joinParty(values.party), 'party'),
      field(t('party.code'), { ...CODE_FIELD, name: 'party' }),
      h('button', { disabled: busy }, t('party.join'))));
}
