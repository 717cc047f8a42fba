/** @template Events The value of each event, by its name. */
export class Emitter {
  /** @param {(keyof Events)[]} names */
  constructor(names) {
    /** @private @type {Map<keyof Events, Set<{listener: (value: any) => void}>>} */
    this.listeners = new Map(names.map((name) => [name, new Set()]));
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(value: Events[Name]) => void} listener
   * @returns {() => void}
   */
  on(name, listener) {
    const entries = this.listeners.get(name);
    if (!entries) throw new TypeError(`there is no event "${String(name)}", only ${[...this.listeners.keys()].join(', ')}`);
    const entry = { listener };
    entries.add(entry);
    return () => void entries.delete(entry);
  }

  /**
   * Calls the listeners once the client has finished its step, so that they may call it or throw without
   * harming it or each other. They still run in order, and before the promise of the request that caused them.
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} value
   */
  emit(name, value) {
    const entries = this.listeners.get(name);
    entries?.forEach((entry) => queueMicrotask(() => entries.has(entry) && entry.listener(value)));
  }
}
