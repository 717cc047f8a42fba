// The form controls that ask for attributes, one for each kind of question.

import { button, field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { settings } from './settings.js';
import { label, t } from './texts.js';
import { badge, commaList } from './widgets.js';

/** @typedef {import('./settings.js').Question} Question */
/** @typedef {(value: any) => void} Setter */

/** Names, each with a number, and commas between them. */
const TABLE_PATTERN = '\\s*([^,]*\\S\\s+-?\\d+(\\.\\d+)?\\s*(,|$)\\s*)*';

/** Holds the answers of an open form, until they are sent. */
export class Draft {
  /**
   * @param {import('./app.js').App} app
   * @param {Question[]} questions
   */
  constructor(app, questions) {
    this.app = app;
    this.questions = questions;
    const asked = questions.filter(({ kind }) => kind !== 'ping');
    /**
     * Null is no answer.
     * @type {Record<string, any>}
     */
    this.answers = Object.fromEntries(asked.map((question) => [question.attribute, fitting(question, app.queuer.answers[question.attribute] ?? question.default)]));
  }

  controls() {
    return this.questions.map((question) => {
      if (question.kind === 'ping') return pings(question, this.app.queuer.pings);
      return CONTROLS[question.kind](question, this.answers[question.attribute], (value) => {
        this.answers[question.attribute] = value;
        this.app.draw();
      });
    });
  }
}

/**
 * Returns what of an earlier answer this question still offers.
 * @param {Question} question
 * @param {any} answer
 */
function fitting({ kind, options }, answer) {
  const offered = (/** @type {string} */ option) => options?.includes(option) ?? true;
  if (kind === 'list' || kind === 'roles') return Array.isArray(answer) ? answer.filter(offered) : [];
  if (kind === 'text') return typeof answer === 'string' && offered(answer) ? answer : null;
  if (kind === 'number') return typeof answer === 'number' ? answer : null;
  return answer && typeof answer === 'object' ? Object.fromEntries(Object.entries(answer).filter(([key]) => offered(key))) : null;
}

/**
 * The attributes of a control that reports what is typed into it. Its name is kept apart from those of a form's other controls.
 * @param {string} name
 * @param {string | number | null | undefined} value
 * @param {(text: string) => void} typed
 */
const typing = (name, value, typed) => ({
  name: `my-${name}`, value, oninput: (/** @type {{target: HTMLInputElement}} */ event) => typed(event.target.value.trim()),
});

/**
 * @param {string} title
 * @param {string} advice
 * @param {...(import('../ui/dom.js').Child | import('../ui/dom.js').Child[])} controls
 */
const group = (title, advice, ...controls) =>
  h('fieldset', { key: title }, h('legend', {}, title), h('div.row', {}, ...controls), advice && h('small', {}, advice));

/** @type {Record<Exclude<Question['kind'], 'ping'>, (question: Question, value: any, set: Setter) => import('../ui/dom.js').View>} */
const CONTROLS = { text, number, list, roles: list, table };

/**
 * @param {Question} question
 * @param {string | null} value
 * @param {Setter} set
 */
function text({ attribute, options, required }, value, set) {
  const props = { ...typing(attribute, value, (typed) => set(typed || null)), required };
  if (!options) return field(label(attribute), props);
  return select(label(attribute), [['', t(required ? 'choices.choose' : 'common.any')], ...options.map((option) => [option, label(option)])], value ?? '', props);
}

/**
 * @param {Question} question
 * @param {number | null} value
 * @param {Setter} set
 */
function number({ attribute, min, max, required }, value, set) {
  return field(label(attribute), { ...typing(attribute, value, (typed) => set(typed ? Number(typed) : null)), type: 'number', step: 'any', min, max, required });
}

/**
 * Roles are a list whose order is the player's preference.
 * @param {Question} question
 * @param {string[]} value
 * @param {Setter} set
 */
function list({ attribute, kind, options }, value, set) {
  if (!options) {
    return group(label(attribute), t('choices.commas'),
      h('input', { ...typing(attribute, value.join(', '), (typed) => set(commaList(typed))), 'aria-label': label(attribute) }));
  }
  return group(label(attribute), t(kind === 'roles' ? 'choices.inOrder' : 'choices.several'), options.map((option) => {
    const place = value.indexOf(option) + 1;
    const ranked = kind === 'roles' && place > 0;
    return button(label(option), () => set(place > 0 ? value.filter((other) => other !== option) : [...value, option]), {
      class: 'chip', 'aria-pressed': String(place > 0), 'data-place': ranked && place, 'aria-description': ranked && t('choices.place', { number: place }),
    });
  }));
}

/**
 * @param {Question} question
 * @param {Record<string, number> | null} value
 * @param {Setter} set
 */
function table({ attribute, options, min, max, required }, value, set) {
  const entries = Object.entries(value ?? {});
  const setEntries = (/** @type {(string | number)[][]} */ rows) => set(rows.length > 0 ? Object.fromEntries(rows) : null);
  if (options) {
    return group(label(attribute), '', options.map((option) => field(label(option), {
      ...typing(`${attribute}.${option}`, value?.[option], (typed) => setEntries([...entries.filter(([key]) => key !== option), ...(typed ? [[option, Number(typed)]] : [])])),
      type: 'number', step: 'any', min, max, required: required && entries.length === 0,
    })));
  }
  const parse = (/** @type {string} */ typed) => commaList(typed).map((row) => [row.replace(/\s+\S*$/, ''), Number(row.split(/\s+/).at(-1))]);
  return group(label(attribute), t('choices.table'), h('input', {
    ...typing(attribute, entries.map((entry) => entry.join(' ')).join(', '), (typed) => setEntries(parse(typed))),
    'aria-label': label(attribute), pattern: TABLE_PATTERN, required,
  }));
}

/**
 * @param {Question} question
 * @param {Record<string, number> | null} measured
 */
function pings({ attribute, limit = Infinity }, measured) {
  if (!measured) return group(label(attribute), '', h('span.spinner'), t('choices.measuring'));
  return group(label(attribute), '', Object.keys(settings.pings ?? {}).map((id) => {
    const [region, ms] = [label(id), measured[id]];
    return ms === undefined ? badge(t('choices.noAnswer', { region }), 'warn') : badge(t('choices.ping', { region, ms }), ms > limit ? 'warn' : 'good');
  }));
}
