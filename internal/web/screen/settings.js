// What the gateway's config says of the page.

/**
 * How to get one attribute that the client sets.
 * @typedef {object} Question
 * @property {string} attribute
 * @property {'text' | 'number' | 'list' | 'table' | 'roles' | 'ping'} kind
 * @property {string[]} [options] All that a text, an item of a list or a name in a table may be.
 * @property {number} [min]
 * @property {number} [max]
 * @property {any} [default]
 * @property {boolean} [required]
 * @property {number} [limit] The highest ping with which a player can ever be matched.
 */

/** @typedef {{id: string, name: string}} Friend */

/**
 * @typedef {object} Settings
 * @property {boolean} guests
 * @property {string} [version]
 * @property {Record<string, Record<string, number>>} [profiles]
 * @property {string} title
 * @property {string} logo
 * @property {string} [script]
 * @property {string} language
 * @property {Record<string, string>} texts
 * @property {string[]} [hide]
 * @property {Record<string, string>} [pings] A URL in each region.
 * @property {string} [nameClaim] Where a token has the player's name.
 * @property {boolean} presence
 * @property {string[]} [queries]
 * @property {number} maxPlayers
 * @property {number} maxSpectators
 * @property {number} maxName
 * @property {number} maxChat
 * @property {Record<string, {pool: string, questions?: Question[]}>} modes
 * @property {Question[]} [personal]
 * @property {{friends: Friend[]}} [dev]
 */

export const settings = /** @type {Settings} */ ({});

/** @type {Question[]} Those of every mode, and the personal ones. */
let questions = [];

/** Fetches the settings. Every module then sees the new ones. */
export async function loadSettings() {
  const response = await fetch('screen/settings.json');
  if (!response.ok) throw new Error(`screen/settings.json: ${response.status}`);
  const fresh = await response.json();
  for (const name of Object.keys(settings)) Reflect.deleteProperty(settings, name);
  Object.assign(settings, fresh);
  questions = [...Object.values(settings.modes).flatMap((mode) => mode.questions ?? []), ...(settings.personal ?? [])];
}

/**
 * Reports whether some question has this among the options for an attribute.
 * @param {string} attribute
 * @param {string} option
 */
export const offers = (attribute, option) => questions.some((question) => question.attribute === attribute && question.options?.includes(option));

/** @param {'parties' | 'rooms' | 'servers'} part */
export const shows = (part) => !settings.hide?.includes(part);

/** @param {'rating' | 'games' | 'leaderboard'} query */
export const mayAsk = (query) => Boolean(settings.queries?.includes(query));

/** @param {string} mode */
export const poolOf = (mode) => settings.modes[mode]?.pool ?? mode;
