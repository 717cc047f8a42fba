// The form that creates a room, and changes one.

import { h } from '../ui/dom.js';
import { button, checkbox, dialog, field, form, select } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function createDialog(app) {
  return roomDialog(app, 'Create a room', 'Create', { name: `${app.name}'s room` }, (values) => app.client.createRoom(optionsOf(values, null)));
}

/** @param {App} app */
export function settingsDialog(app) {
  const { room } = app.state;
  return room && roomDialog(app, 'Room settings', 'Save', room, (values) => app.client.updateRoom({ ...optionsOf(values, room.settings), open: !values.locked }));
}

/**
 * @param {App} app
 * @param {string} title
 * @param {string} verb
 * @param {Partial<import('/client/index.js').Room>} room
 * @param {(values: Record<string, string>) => Promise<unknown>} request
 */
function roomDialog(app, title, verb, room, request) {
  const close = () => app.set({ dialog: '' });
  return dialog(title, close, form('stack', (values) => app.submit(request(values)),
    field('Name', { name: 'name', value: room.name, required: true }),
    h('div.row', {},
      select('Mode', [['', 'Custom'], ...app.state.modes.map(({ id, name }) => [id, name || id])], room.mode, { name: 'mode' }),
      field('Seats', { name: 'maxPlayers', type: 'number', min: 1, value: room.maxPlayers, placeholder: 'Default' }),
      field('Map', { name: 'map', value: room.settings?.map, placeholder: 'Any' })),
    h('div', {},
      checkbox('Private: only the code opens it', 'private', room.private),
      checkbox('Players may join a game in progress', 'joinInProgress', room.joinInProgress),
      room.id && checkbox('Locked: nobody else can join', 'locked', !room.open)),
    h('div.row.answers', {}, button('Cancel', close), h('button.primary', {}, verb))));
}

/**
 * @param {Record<string, string>} values
 * @param {object | null} settings The game's own, which the lobby passes on unread. Here they are just a map.
 */
function optionsOf(values, settings) {
  return {
    name: values.name,
    mode: values.mode,
    maxPlayers: Number(values.maxPlayers) || undefined,
    private: Boolean(values.private),
    joinInProgress: Boolean(values.joinInProgress),
    settings: { ...settings, map: values.map.trim() || undefined },
  };
}
