// Starts the lobby, and draws it again whenever anything changes.

import { render } from '../ui/dom.js';
import { App } from './app.js';
import { keepingFocus } from './focus.js';
import { frame, tabTitle } from './frame.js';
import { loadSettings, settings } from './settings.js';

const root = /** @type {HTMLElement} */ (document.getElementById('app'));

async function start() {
  await loadSettings();
  const standIn = settings.dev ? await import('./dev.js') : {};
  const script = settings.script ? await import(new URL(settings.script, location.href).href) : {};
  const app = new App({ ...standIn, ...script }, () => {
    keepingFocus(() => render(root, frame(app)));
    const title = tabTitle(app);
    if (document.title !== title) document.title = title;
  });
  await app.start();
  setInterval(app.draw, 250); // for the clocks and countdowns
}

start().catch((error) => {
  root.className = 'empty';
  root.textContent = root.dataset.failure ?? '';
  throw error;
});
