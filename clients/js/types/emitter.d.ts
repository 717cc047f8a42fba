/** @template Events The value of each event, by its name. */
export class Emitter<Events> {
    /** @param {(keyof Events)[]} names */
    constructor(names: (keyof Events)[]);
    /** @private @type {Map<keyof Events, Set<{listener: (value: any) => void}>>} */
    private listeners;
    /**
     * @template {keyof Events} Name
     * @param {Name} name
     * @param {(value: Events[Name]) => void} listener
     * @returns {() => void}
     */
    on<Name extends keyof Events>(name: Name, listener: (value: Events[Name]) => void): () => void;
    /**
     * Calls the listeners once the client has finished its step, so that they may call it or throw without
     * harming it or each other. They still run in order, and before the promise of the request that caused them.
     * @template {keyof Events} Name
     * @param {Name} name
     * @param {Events[Name]} value
     */
    emit<Name_1 extends keyof Events>(name: Name_1, value: Events[Name_1]): void;
}
