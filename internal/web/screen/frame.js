// Chooses the page and the dialog that the state calls for, and puts the header and the sidebar around them.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { career } from './career.js';
import { chat } from './chat.js';
import { readyCheck } from './check.js';
import { door } from './door.js';
import { friends } from './friends.js';
import { game } from './game.js';
import { home } from './home.js';
import { invites } from './invites.js';
import { leaderboard } from './leaderboard.js';
import { party } from './party.js';
import { openProfile } from './profile.js';
import { queueStatus } from './queue.js';
import { resultDialog } from './result.js';
import { room } from './room.js';
import { mayAsk, settings } from './settings.js';
import { t } from './texts.js';
import { avatar } from './widgets.js';

/** @typedef {import('./app.js').App} App */

/** @param {App} app */
export function frame(app) {
  const { state } = app;
  if (state.status === 'closed' || !state.playerId) return h('main.frame', {}, door(app));
  const modal = modalOf(app);
  // A modal dialog covers all else, so messages go inside it.
  modal?.children.push(messages(app));
  const sidebar = [!state.game && party(app), chat(app), friends(app)].filter(Boolean);
  return h('div.frame', {},
    header(app),
    h('div.news', { role: 'status' }, app.announcements.map((news) => announcement(app, news)), invites(app)),
    h('div.layout', {}, page(app), sidebar.length > 0 && h('aside.stack', {}, sidebar)),
    modal ?? messages(app));
}

/**
 * The tab's title, which is all that a player sees of a tab in the background.
 * @param {App} app
 */
export function tabTitle({ state }) {
  const news = (state.match && `● ${t('check.found')}`) || (state.invites.length > 0 && t('invites.news')) || (state.queued && t('queue.finding'));
  return news && state.status !== 'closed' ? t('page.tab', { news, title: settings.title }) : settings.title;
}

/** @param {App} app */
function page(app) {
  const { state } = app;
  const [key, [title, ...rest]] = state.game ? ['game', game(app, state.game)]
    : app.page === 'leaderboard' ? [app.page, leaderboard(app)]
      : app.page === 'career' ? [app.page, career(app)]
        : state.room ? ['room', room(app, state.room)] : ['home', home(app)];
  const mount = (/** @type {Element} */ main) => {
    main.querySelector('h1')?.focus({ preventScroll: true }); // so that a screen reader says where the player now is
    scrollTo(0, 0);
  };
  return h('main.stack', { key, mount }, title, queueStatus(app), rest);
}

/** @param {App} app */
function modalOf(app) {
  if (app.state.match) return readyCheck(app, app.state.match);
  if (app.result) return resultDialog(app, app.result);
  return app.dialog?.(app);
}

/** @param {App} app */
function header(app) {
  const { name } = app.identity;
  return h('header.top', {},
    h('span.brand', {}, h('img', { src: settings.logo, alt: '' }), h('bdi.name', {}, settings.title)),
    navigation(app),
    app.script.headerLink?.(),
    h('button.me', { type: 'button', 'aria-label': t('profile.open', { name }), disabled: app.busy, onclick: () => openProfile(app) },
      avatar(name), h('bdi.name', {}, name)));
}

/** @param {App} app */
function navigation(app) {
  const rated = app.state.modes.length > 0;
  /**
   * @param {App['page']} target
   * @param {string} title
   * @param {() => unknown} [load]
   */
  const tab = (target, title, load) => button(title, () => {
    load?.();
    app.set({ page: target });
  }, { class: 'quiet', 'aria-current': app.page === target && 'page' });
  const others = [
    rated && mayAsk('leaderboard') && tab('leaderboard', t('nav.leaderboard'), () => app.board.load({})),
    ((rated && mayAsk('rating')) || mayAsk('games')) && tab('career', t('nav.career'), () => app.career.load()),
  ];
  return !app.state.game && others.some(Boolean) && h('nav', { 'aria-label': t('page.sections') }, tab('play', t('nav.play')), others);
}

/**
 * @param {App} app
 * @param {import('/client/index.js').Announcement} news
 */
function announcement(app, news) {
  const dismiss = () => app.set({ announcements: app.announcements.filter((other) => other !== news) });
  return h('div.banner.announcement', { key: `${news.at} ${news.text}` },
    h('p.grow', {}, h('strong', {}, t('announcement.title')), ' ', h('bdi', {}, news.text)),
    button(t('announcement.dismiss'), dismiss, { class: 'small' }));
}

/** @param {App} app */
function messages({ state, toast }) {
  return h('div.toasts', { role: 'status' },
    toast && toast.until > performance.now() && h('p.banner', { key: toast.until, class: toast.bad && 'bad' }, toast.text),
    state.status === 'reconnecting' && h('p.banner.reconnecting', {}, h('span.spinner'), t('page.reconnecting')));
}
