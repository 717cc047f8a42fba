// Who the player is: their token if they have one, and their name.

import { inBrowser, inTab } from '../ui/saved.js';
import { settings } from './settings.js';

export class Identity {
  constructor() {
    this.token = inTab.load('token', '');
    /**
     * Gives a fresh token, if the studio's script can.
     * @type {(() => string | Promise<string>) | undefined}
     */
    this.renew = undefined;
  }

  /**
   * Where this player's name, choices and secrets are kept. A guest has nothing else to sign in with, so
   * theirs outlast the tab. A token must not stay behind on a shared computer.
   */
  get saved() {
    return this.token || settings.dev ? inTab : inBrowser;
  }

  /**
   * Returns the key under which something of this player's is saved, apart from another's who used this tab.
   * @param {string} what
   */
  keyOf(what) {
    return `${what}:${claimsOf(this.token).sub ?? ''}`;
  }

  get maySignIn() {
    return settings.guests || this.token !== '';
  }

  /** The name in the token, which the player cannot change. */
  get fixedName() {
    const claim = settings.nameClaim;
    const claims = claimsOf(this.token);
    const found = claim && (claims[claim] ?? claim.split('.').reduce((inner, key) => inner?.[key], claims));
    return typeof found === 'string' ? found : '';
  }

  get name() {
    return this.fixedName || (this.chosenName ?? this.saved.load(this.keyOf('name'), ''));
  }

  set name(chosen) {
    /** @private @type {string | undefined} */
    this.chosenName = chosen;
    this.saved.save(this.keyOf('name'), chosen);
  }

  /** @param {string} token */
  useLink(token) {
    this.token = token;
    inTab.save('token', token);
  }

  /** Keeps a token that the lobby has refused from being tried again after a reload. */
  forgetLink() {
    inTab.save('token', '');
  }

  /** @param {() => string | Promise<string>} source It may give nothing, for a player who is not signed in. */
  async useScript(source) {
    const token = await source();
    if (token) Object.assign(this, { token, renew: source });
  }
}

/**
 * Reads a JWT without checking it, which is the gateway's job. Any other token has no claims.
 * @param {string} token
 * @returns {any}
 */
function claimsOf(token) {
  try {
    const bytes = Uint8Array.from(atob(token.split('.')[1].replace(/-/g, '+').replace(/_/g, '/')), (c) => c.charCodeAt(0));
    return { ...JSON.parse(new TextDecoder().decode(bytes)) };
  } catch {
    return {};
  }
}
