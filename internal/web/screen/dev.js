// What `gateway --dev` has in place of a studio's script. No other page loads it.

import { h, render } from '../ui/dom.js';

/** @type {NonNullable<import('./app.js').Script['play']>} */
export function play(game, { element }) {
  const ending = game.quality === undefined ? 'the host finishes it' : 'the backend reports its result';
  render(element, h('div.stack', {},
    h('div.arena', { 'aria-hidden': 'true' }, h('i')),
    h('p.muted', {}, `Your game goes here. This stand-in ends when ${ending}.`)));
}

export const headerLink = () => h('a', { href: location.pathname + location.search, target: '_blank', rel: 'noopener' }, 'Open a second player');

document.head.append(Object.assign(document.createElement('link'), { rel: 'stylesheet', href: 'screen/dev.css' }));
