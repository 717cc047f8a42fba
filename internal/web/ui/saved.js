// What outlasts a reload. Where the browser blocks storage, a reload starts afresh.

export class Saved {
  /** @param {'sessionStorage' | 'localStorage'} kind The first lasts as long as the tab, and the second for good. */
  constructor(kind) {
    /** @type {Storage | null} */
    this.storage = null;
    try {
      this.storage = window[kind];
    } catch {
      // Storage is blocked.
    }
  }

  /**
   * @template T
   * @param {string} key
   * @param {T} otherwise
   * @returns {T}
   */
  load(key, otherwise) {
    try {
      return JSON.parse(this.storage?.getItem(`lobby:${key}`) ?? 'null') ?? otherwise;
    } catch {
      return otherwise;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  save(key, value) {
    try {
      this.storage?.setItem(`lobby:${key}`, JSON.stringify(value));
    } catch {
      // Storage is full, so the value is lost at the next reload.
    }
  }

  /** @param {string} key */
  forget(key) {
    this.storage?.removeItem(`lobby:${key}`);
  }
}

export const inTab = new Saved('sessionStorage');
export const inBrowser = new Saved('localStorage');
