/** @typedef {'resume' | 'guestToken' | 'notice' | 'result'} Key */
/** What outlasts a reload of the page. Where storage is blocked or full, it lasts as long as the client. */
export class Memory {
    /** @param {import('./options.js').Settings} settings */
    constructor({ storage, url }: import('./options.js').Settings);
    /** @private */
    private name;
    /** @private @type {Partial<Record<Key, unknown>>} */
    private values;
    /** @private */
    private storage;
    /** @param {Key} key */
    get(key: Key): string;
    /**
     * @param {Key} key
     * @param {string} value
     */
    set(key: Key, value: string): void;
}
export type Key = 'resume' | 'guestToken' | 'notice' | 'result';
