// Starts the lobby, and draws it again whenever anything changes.

import { App } from './app.js';
import { render } from '../ui/dom.js';
import { frame } from './frame.js';
import { empty } from './widgets.js';

const root = /** @type {Element} */ (document.getElementById('app'));

/** @param {import('./app.js').Settings} settings */
function start(settings) {
  const draw = () => render(root, frame(app));
  const app = new App(settings, draw);
  app.start();
  setInterval(draw, 250); // for the clocks and countdowns
}

fetch('screen/settings.json')
  .then((response) => (response.ok ? response.json() : Promise.reject(new Error(response.statusText))))
  .then(start, () => render(root, empty('The lobby cannot be reached', 'Reload the page to try again.')));
