// Gets a player into a queue: it keeps their answers and pings, gives them to the lobby as attributes, and joins.

import { LobbyError } from '/client/index.js';
import { inTab } from '../ui/saved.js';
import { patiently } from './patiently.js';
import { measure } from './pings.js';
import { settings } from './settings.js';

/** @typedef {import('./settings.js').Question} Question */
/** @typedef {{modes: string[], noFill: boolean}} Request */

/** Pings are measured again for a search when they are this old. */
const PINGS_KEEP_MS = 5 * 60 * 1000;

export class Queuer {
  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    /**
     * The modes that are ticked, to be searched together.
     * @type {string[]}
     */
    this.picked = [];
    /**
     * The last search, which "Play again" repeats.
     * @type {Request | null}
     */
    this.last = inTab.load('search', null);
    /**
     * Null until they have been measured.
     * @type {Record<string, number> | null}
     */
    this.pings = null;
    /** @private */
    this.measuredAt = -Infinity;
    /** @private @type {Promise<void>} */
    this.measuring = Promise.resolve();
    /**
     * The player's answers, by attribute.
     * @type {Record<string, any>}
     */
    this.answers = {};
  }

  /**
   * Gives the lobby all that it needs of this player, who may be taken into a queue by their party's leader.
   * The lobby forgets it when they leave.
   */
  async signedIn() {
    const { app } = this;
    this.answers = { ...app.identity.saved.load(app.identity.keyOf('answers'), {}), ...this.answers };
    const questions = [...questionsFor(Object.keys(settings.modes)), ...(settings.personal ?? [])];
    const saved = questions.filter(({ attribute, kind }) => kind !== 'ping' && attribute in this.answers).map(({ attribute }) => [attribute, this.answers[attribute]]);
    // One at a time, so that an answer which the config no longer allows loses no other. A refusal is
    // left for when the player next makes their choices.
    const offer = async (/** @type {any[][]} */ entries) => {
      for (const [attribute, value] of entries) await patiently(() => app.client.setAttributes({ [attribute]: value })).catch(() => {});
    };
    await offer(saved);
    await offer(Object.entries(await this.pingAttributes(questions)));
  }

  /**
   * Gives the lobby these answers and any pings that the questions ask for, and keeps the answers once it has taken them.
   * @param {Question[]} questions
   * @param {Record<string, any>} answers Null clears one.
   */
  async answer(questions, answers) {
    const { client, identity } = this.app;
    const pings = await this.pingAttributes(questions);
    for (const { attribute, required, limit = Infinity } of questions.filter(({ kind }) => kind === 'ping')) {
      const best = Math.min(...Object.values(pings[attribute] ?? {}));
      if (best === Infinity ? required : best > limit) {
        this.measuredAt = -Infinity; // so that another try measures afresh
        throw new LobbyError(best === Infinity ? 'no-ping' : 'high-ping', `the best ping is ${best} ms`);
      }
    }
    const attributes = { ...answers, ...pings };
    if (Object.keys(attributes).length > 0) await client.setAttributes(attributes);
    this.answers = { ...this.answers, ...answers };
    identity.saved.save(identity.keyOf('answers'), this.answers);
  }

  /**
   * @param {Request} request
   * @param {Record<string, any>} [answers]
   * @param {() => boolean} [wanted] Measuring takes a moment, in which the player may think better of it.
   */
  async join(request, answers = {}, wanted = () => true) {
    const { client } = this.app;
    const options = request.noFill ? { noFill: true } : {};
    try {
      await this.answer(questionsFor(request.modes), answers);
      if (!wanted()) return;
      await (request.modes.length === 1 ? client.joinQueue(request.modes[0], options) : client.joinQueues(request.modes, options));
    } catch (error) {
      if (error instanceof LobbyError && error.code === 'bad-request') this.app.refreshSettings(); // the mode may ask more than it did
      throw error;
    }
    this.last = request;
    inTab.save('search', request);
  }

  /**
   * Returns the value of each attribute that is a ping, or null where no region answered.
   * @private
   * @param {Question[]} questions
   * @returns {Promise<Record<string, Record<string, number> | null>>}
   */
  async pingAttributes(questions) {
    const asked = questions.filter(({ kind }) => kind === 'ping');
    if (asked.length === 0) return {};
    if (performance.now() - this.measuredAt > PINGS_KEEP_MS) {
      this.measuredAt = performance.now();
      this.measuring = measure(settings.pings ?? {}).then((pings) => {
        this.pings = pings;
        this.app.draw();
      });
    }
    await this.measuring;
    return Object.fromEntries(asked.map(({ attribute, min = 0, max = Infinity }) => {
      const within = Object.entries(this.pings ?? {}).map(([region, ms]) => [region, Math.min(Math.max(ms, min), max)]);
      return [attribute, within.length > 0 ? Object.fromEntries(within) : null];
    }));
  }
}

/**
 * Returns the questions of several modes, one for each attribute. An answer must suit every mode that reads it.
 * @param {string[]} modes
 * @returns {Question[]}
 */
export function questionsFor(modes) {
  /** @type {Map<string, Question>} */
  const merged = new Map();
  for (const question of modes.flatMap((id) => settings.modes[id]?.questions ?? [])) {
    const other = merged.get(question.attribute) ?? question;
    merged.set(question.attribute, {
      ...other,
      options: other.options?.filter((option) => question.options?.includes(option) ?? true) ?? question.options,
      required: other.required || question.required,
      limit: Math.min(other.limit ?? Infinity, question.limit ?? Infinity),
    });
  }
  return [...merged.values()];
}
