// Takes an act from its button, through the confirmation, to its outcome.

import { button, dialog, form } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { causeOf, statusOf } from './api.js';
import { below, quoted } from './widgets.js';

/**
 * @typedef {import('./acts.js').Act} Act
 * @typedef {{number: number, act: Act, opener: Element | null, busy: boolean, failure: string}} Attempt
 */

const NOTICE_MS = 6000;

/** @param {unknown} error */
function failureOf(error) {
  const wasRefused = statusOf(error) >= 400 && statusOf(error) < 500;
  return `${wasRefused ? 'Nothing was changed.' : 'It may or may not have been done, so check before you repeat it.'} ${causeOf(error)}`;
}

export class Actions {
  /** @param {import('./board.js').Board} board */
  constructor(board) {
    this.board = board;
    /** @type {Attempt | undefined} The one whose dialog is open. */
    this.shown = undefined;
    this.attempts = 0;
    this.notice = '';
    this.noticeTimer = 0;
  }

  /**
   * The button of an act. If the key may not do it, the button says why, also to a keyboard and a touch screen.
   * @param {Act} act
   * @param {string} [key] One for an act and its opposite, so that the focus stays when one replaces the other.
   */
  button(act, key = act.label) {
    const { name, scopes } = this.board.key;
    const refusal = !scopes.includes(act.scope) && `The key ${name} cannot do this: it lacks the scope ${act.scope}.`;
    return button(act.label, () => (refusal ? this.say(refusal) : this.begin(act)), {
      key, class: act.harsh && 'harsh', title: refusal, 'aria-disabled': refusal && 'true', 'aria-label': act.subject && `${act.label} ${act.subject}`,
    });
  }

  /** @param {Act} act */
  begin(act) {
    const attempt = { number: ++this.attempts, act, opener: document.activeElement, busy: false, failure: '' };
    this.reset();
    if (act.warning) this.show(attempt);
    else this.send(attempt, {});
  }

  /** @param {Attempt} attempt */
  show(attempt) {
    this.shown = attempt;
    this.board.draw();
  }

  /**
   * @param {Attempt} attempt
   * @param {Record<string, string>} values
   */
  async send(attempt, values) {
    if (attempt.busy) return;
    Object.assign(attempt, { busy: true, failure: '' });
    this.board.draw();
    try {
      const [method, path, body] = attempt.act.request(values);
      await this.board.api.call(method, path, { body });
      if (this.shown === attempt) this.dismiss();
      this.say(attempt.act.done);
    } catch (error) {
      Object.assign(attempt, { busy: false, failure: failureOf(error) });
      // Its dialog opens again if it was dismissed meanwhile, but never in the place of another that is being filled in.
      if (this.shown && this.shown !== attempt) this.say(`${attempt.act.label} ${attempt.act.subject ?? ''} failed. ${attempt.failure}`);
      else this.show(attempt);
    }
    await this.board.refresh();
  }

  /** Forgets the last act, so that its outcome is not taken for that of the next. */
  reset() {
    this.shown = undefined;
    this.notice = '';
  }

  dismiss() {
    const opener = this.shown?.opener;
    this.shown = undefined;
    this.board.draw();
    if (opener instanceof HTMLElement) opener.focus();
  }

  /** @param {string} notice */
  say(notice) {
    this.notice = notice;
    clearTimeout(this.noticeTimer);
    if (notice) this.noticeTimer = setTimeout(() => this.say(''), NOTICE_MS);
    this.board.draw();
  }

  view() {
    return [h('div', { id: 'notice', key: 'notice', role: 'status' }, this.notice && h('p', {}, this.notice)), this.shown && this.confirmation(this.shown)];
  }

  /** @param {Attempt} attempt */
  confirmation(attempt) {
    const { act, busy, failure } = attempt;
    const view = dialog(`${act.label} in realm ${this.board.api.realm}?`, () => this.dismiss(),
      form('confirm', (values) => this.send(attempt, values),
        h('div.about', { id: 'about-act' },
          act.subject && h('p.subject', {}, quoted(act.subject), act.id && act.id !== act.subject && below(quoted(act.id))),
          h('p', {}, act.warning)),
        act.fields ?? [],
        h('div', { role: 'alert' }, failure && h('p.note.bad', {}, failure)),
        h('div.buttons', {},
          button('Cancel', () => this.dismiss()),
          h('button.primary', { key: 'confirm', class: act.harsh && 'harsh', 'aria-disabled': busy && 'true' }, act.label))));
    return { ...view, props: { ...view.props, key: attempt.number, 'aria-describedby': 'about-act' } };
  }
}
