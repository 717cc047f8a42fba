// The form that creates a room, and changes one.

import { checkbox, field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { describeTeams, teamSizes } from './modes.js';
import { settings } from './settings.js';
import { t } from './texts.js';
import { formDialog, modeName } from './widgets.js';

/** @typedef {import('./app.js').App} App */
/** @typedef {import('/client/index.js').Room} Room */

/** The sizes of teams that are on offer besides those of the modes. */
const USUAL_TEAMS = [[1, 1], [2, 2], [3, 3], [4, 4], [5, 5], [1, 3], [2, 2, 2]];
const DEFAULT_SPECTATORS = 4;

/** @param {App} app */
export function createDialog(app) {
  const room = { name: t('rooms.defaultName', { name: app.identity.name }), maxSpectators: Math.min(DEFAULT_SPECTATORS, settings.maxSpectators) };
  return formDialog(app, t('rooms.create'), t('setup.create'), (values) => app.submit(app.client.createRoom(optionsOf(values, null))), controls(app, room));
}

/** @param {App} app */
export function settingsDialog(app) {
  const { room } = app.state;
  if (!room) return null;
  /** @param {Record<string, string>} values */
  const save = (values) => {
    const options = optionsOf(values, room.settings);
    return app.submit(app.client.updateRoom({ ...options, teams: options.teams ?? [], password: values.unlock ? '' : options.password, open: !values.locked }));
  };
  return formDialog(app, t('setup.title'), t('common.save'), save, controls(app, room));
}

/**
 * @param {App} app
 * @param {Partial<Room>} room
 */
function controls({ state }, room) {
  const layouts = [...(room.teams ? [room.teams] : []), ...state.modes.map(teamSizes), ...USUAL_TEAMS]
    .filter((sizes) => sizes.reduce((sum, size) => sum + size) <= settings.maxPlayers);
  const teams = new Map(layouts.map((sizes) => [sizes.join(), describeTeams(sizes)]));
  return [
    field(t('setup.name'), { name: 'name', value: room.name, required: true, pattern: '.*\\S.*' }),
    h('div.row', { key: 'game' },
      state.modes.length > 0 && select(t('common.mode'), ['', ...state.modes.map(({ id }) => id)].map((id) => [id, modeName(state, id)]), room.mode, { name: 'mode' }),
      field(t('setup.map'), { name: 'map', value: room.settings?.map, placeholder: t('common.any') })),
    h('div.row.seating', {},
      select(t('setup.teams'), [['', t('setup.noTeams')], ...teams], room.teams?.join(), { name: 'teams' }),
      field(t('setup.seats'), { name: 'maxPlayers', type: 'number', min: 1, max: settings.maxPlayers, value: room.maxPlayers ?? settings.maxPlayers }),
      settings.maxSpectators > 0 && field(t('setup.spectators'), { name: 'maxSpectators', type: 'number', min: 0, max: settings.maxSpectators, value: room.maxSpectators ?? 0 })),
    field(t('rooms.password'), { name: 'password', type: 'password', autocomplete: 'new-password', placeholder: t(room.hasPassword ? 'setup.samePassword' : 'setup.noPassword') }),
    h('div', {},
      room.hasPassword && checkbox(t('setup.removePassword'), 'unlock'),
      checkbox(t('setup.private'), 'private', room.private),
      checkbox(t('setup.joinInProgress'), 'joinInProgress', room.joinInProgress),
      room.id && checkbox(t('setup.locked'), 'locked', !room.open)),
  ];
}

/**
 * @param {Record<string, string>} values
 * @param {{map?: unknown} | null} own The game's own settings, which the lobby passes on unread. This form knows only a map.
 */
function optionsOf(values, own) {
  const teams = values.teams ? values.teams.split(',').map(Number) : undefined;
  const map = values.map.trim() || undefined;
  return {
    name: values.name,
    mode: values.mode,
    teams,
    maxPlayers: teams ? undefined : Number(values.maxPlayers) || undefined,
    maxSpectators: Number(values.maxSpectators) || 0,
    password: values.password || undefined,
    private: Boolean(values.private),
    joinInProgress: Boolean(values.joinInProgress),
    settings: map === own?.map ? undefined : { ...own, map }, // any change of these clears the ready flags
  };
}
