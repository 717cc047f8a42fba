/** Carries a reading of the lobby's clock forward on the local monotonic one, which nobody can set. */
export class Clock {
  constructor() {
    /** @private */
    this.offset = Date.now() - performance.now();
  }

  now() {
    return this.offset + performance.now();
  }

  /** @param {number} reading */
  set(reading) {
    this.offset = reading - performance.now();
  }

  /**
   * Keeps the most advanced reading: all arrive late, and that one was delayed least.
   * @param {number} reading
   */
  observe(reading) {
    if (reading > this.now()) this.set(reading);
  }
}
