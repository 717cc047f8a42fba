// Joining a room, which may turn out to need a password.

import { field } from '../ui/controls.js';
import { t } from './texts.js';
import { formDialog } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('/client/index.js').RoomJoin} RoomJoin */

/**
 * @param {App} app
 * @param {RoomJoin} request
 */
export async function joinRoom(app, request) {
  const joining = app.client.joinRoomWith(request);
  // A code does not tell whether its room has a password, so the refusal must.
  const refusal = await joining.catch((error) => error);
  if (refusal?.code === 'unauthorized' && request.code) askPassword(app, request);
  else await app.attempt(joining, request.spectate && refusal?.code === 'room-full' ? 'watch' : 'join');
}

/**
 * @param {App} app
 * @param {RoomJoin} request
 */
export function askPassword(app, request) {
  app.show(() => formDialog(app, t('rooms.needsPassword'), t(request.spectate ? 'rooms.watch' : 'rooms.join'),
    ({ password }) => app.submit(app.client.joinRoomWith({ ...request, password }), 'password'),
    field(t('rooms.password'), { name: 'password', type: 'password', required: true })));
}
