// Hands each game to the studio's script, and tells the lobby once it has loaded.

import { t } from './texts.js';

export class Stage {
  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    /** The script's own part of the page, which drawing leaves alone. */
    this.element = document.createElement('div');
    this.gameId = '';
    this.ending = new AbortController();
  }

  /** @param {import('/client/index.js').State} state */
  follow({ game, status }) {
    const current = status === 'closed' ? null : game;
    if ((current?.id ?? '') === this.gameId) return;
    this.ending.abort();
    this.gameId = current?.id ?? '';
    this.ending = new AbortController();
    this.element = document.createElement('div');
    // The page is drawn first, so that the script finds its element in it.
    if (current) queueMicrotask(() => this.play(current, this.ending.signal));
  }

  /**
   * @param {import('/client/index.js').Game} game
   * @param {AbortSignal} signal
   */
  async play(game, signal) {
    const { app, element } = this;
    try {
      await app.script.play?.(game, { element, client: app.client, signal });
    } catch (error) {
      if (signal.aborted) return;
      app.tell(t('game.failed'), true);
      throw error;
    }
    if (!signal.aborted && app.state.game?.phase === 'loading') await app.attempt(app.client.gameLoaded());
  }
}
