// Fetches the player's ratings and recent games.

import { patiently } from './patiently.js';
import { explain } from './problems.js';
import { mayAsk, poolOf } from './settings.js';

/** @typedef {import('/client/index.js').Standing} Standing */

const RECENT_GAMES = 20;
/** The history has a game from about a second after its end. */
const HISTORY_LAG_MS = 1500;

export class Career {
  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    /**
     * By pool.
     * @private
     * @type {Map<string, Standing>}
     */
    this.standings = new Map();
    /**
     * Null until they have been fetched.
     * @type {import('/client/index.js').PastGame[] | null}
     */
    this.games = null;
    /** Why the games could not be fetched. */
    this.failure = '';
  }

  /** @param {string} mode */
  standingIn(mode) {
    return this.standings.get(poolOf(mode));
  }

  /** Returns the first mode of each pool. */
  ratedModes() {
    return this.app.state.modes.filter((mode, i, all) => all.findIndex((other) => poolOf(other.id) === poolOf(mode.id)) === i);
  }

  async load() {
    await this.loadGames();
    await this.loadStandings();
  }

  /** @param {import('/client/index.js').Result} result */
  played(result) {
    if (result.rating) this.loadStandings([result.mode]);
    setTimeout(() => this.app.page === 'career' && this.loadGames(), HISTORY_LAG_MS);
  }

  /** @param {string[]} [modes] */
  async loadStandings(modes = this.ratedModes().map(({ id }) => id)) {
    const { client } = this.app;
    for (const mode of mayAsk('rating') ? modes : []) {
      // A rating that cannot be had is left out: the player has not asked for it.
      const standing = await patiently(() => client.getStanding(mode)).catch(() => null);
      if (standing) this.standings.set(poolOf(mode), standing);
      this.app.draw();
    }
  }

  async loadGames() {
    if (!mayAsk('games')) return;
    this.failure = '';
    try {
      this.games = (await patiently(() => this.app.client.getGames(RECENT_GAMES))).games ?? [];
    } catch (error) {
      this.games = null;
      this.failure = explain(/** @type {Error} */ (error));
    }
    this.app.draw();
  }
}
