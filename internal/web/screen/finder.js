// The server finder: the dialog for a room's criteria, and the progress as they are relaxed one by one.

import { h } from '../ui/dom.js';
import { badge, button, checkbox, clock, dialog, field, form } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @type {Record<string, string>} */
const RELAXED = {
  emptyOnly: 'Servers with players too',
  maxPlayers: 'Busier servers too',
  officialOnly: 'Community servers too',
  keyword: 'Any name',
  tags: 'Any tags',
  countryIds: 'Any country',
  categoryIds: 'Any category',
  regions: 'Any region',
  freshOnly: 'Silent servers too',
};

const TITLES = { searching: 'Finding a server', choosing: 'Pick a server', assigned: 'Server found' };

/** @param {App} app */
export function criteriaDialog(app) {
  const { client } = app;
  const criteria = app.state.room?.criteria ?? { emptyOnly: true, officialOnly: true };
  const close = () => app.set({ dialog: '' });
  /** @param {string} text */
  const listOf = (text) => text.split(',').map((item) => item.trim()).filter(Boolean);
  /** @param {Record<string, string>} values */
  const search = async ({ regions, tags, keyword, emptyOnly, officialOnly, choose }) => {
    await client.updateRoom({
      criteria: { regions: listOf(regions), tags: listOf(tags), keyword, emptyOnly: Boolean(emptyOnly), officialOnly: Boolean(officialOnly), autoAssign: !choose },
    });
    await client.startSearch();
  };
  return dialog('Find a server', close, form('stack', (values) => app.submit(search(values)),
    h('p.muted', {}, 'If no server fits, each pass gives up one of your wishes.'),
    h('div.row', {},
      field('Regions', { name: 'regions', value: criteria.regions?.join(', '), placeholder: 'eu, asia' }),
      field('Tags', { name: 'tags', value: criteria.tags?.join(', '), placeholder: 'casual' }),
      field('Name contains', { name: 'keyword', value: criteria.keyword })),
    h('div', {},
      checkbox('Empty servers only', 'emptyOnly', criteria.emptyOnly),
      checkbox('Official servers only', 'officialOnly', criteria.officialOnly),
      checkbox('Let me pick among those found', 'choose', criteria.autoAssign === false)),
    h('div.row.answers', {}, button('Cancel', close), h('button.primary', {}, 'Search'))));
}

/**
 * @param {App} app
 * @param {import('/client/index.js').Search} search
 */
export function finder(app, search) {
  const { client, state } = app;
  const hosting = state.room?.host === state.playerId;
  const passes = ['All your wishes', ...search.relaxed.map((name) => RELAXED[name] ?? `Without ${name}`)];
  const servers = search.server ? [search.server] : search.candidates;
  return h('section.panel.stack.finder', {},
    h('div.row', {},
      h('h2.grow', { role: 'status' }, TITLES[search.status]),
      search.status === 'searching' && h('span.spinner'),
      search.reservedUntil !== undefined && badge(`Held for ${clock(search.reservedUntil - client.now())}`, 'gold')),
    h('ol.passes', {}, passes.map((text, i) => {
      const found = i === passes.length - 1 && servers.length > 0;
      return h('li', { key: i }, badge(`Pass ${i + 1}`, found ? 'good' : undefined), h('span.grow', {}, text), h('small', {}, found ? `${search.candidates.length || 1} found` : 'None'));
    })),
    search.warnings.map((warning) => h('p.banner', { key: warning }, warning)),
    servers.length > 0 && h('ul.list', {}, servers.map((server) => listedServer(app, server, hosting && search.status === 'choosing'))),
    hosting && h('div.row', {},
      search.server && button('Play on this server', () => app.attempt(client.startRoom()), { class: 'primary' }),
      button('Cancel search', () => app.attempt(client.cancelSearch()))));
}

/**
 * @param {App} app
 * @param {import('/client/index.js').Server} server
 * @param {boolean} choosing
 */
function listedServer(app, server, choosing) {
  const name = server.name || server.id;
  const about = [server.region, server.map, `${server.players} of ${server.maxPlayers} players`, ...server.tags];
  return h('li', { key: server.id },
    h('div.grow', {}, h('strong', {}, h('bdi', {}, name)), h('small', {}, about.filter(Boolean).join(' · '))),
    server.official && badge('Official'),
    choosing && button('Pick', () => app.attempt(app.client.pickServer(server.id)), { 'aria-label': `Pick ${name}` }));
}
