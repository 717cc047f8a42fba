/** Carries a reading of the lobby's clock forward on the local monotonic one, which nobody can set. */
export class Clock {
    /** @private */
    private offset;
    now(): number;
    /** @param {number} reading */
    set(reading: number): void;
    /**
     * Keeps the most advanced reading: all arrive late, and that one was delayed least.
     * @param {number} reading
     */
    observe(reading: number): void;
}
