import { LobbyClient } from '../src/index.js';

/** A queue whose reader waits for the next item. */
export class Inbox {
  constructor() {
    this.items = [];
    this.readers = [];
  }

  put(item) {
    if (this.readers.length > 0) this.readers.shift()(item);
    else this.items.push(item);
  }

  async take() {
    return this.items.length > 0 ? this.items.shift() : new Promise((resolve) => this.readers.push(resolve));
  }
}

/** Makes a client whose connections come out of `peers`, for the test to play the server. */
export function scripted(t, options) {
  const peers = new Inbox();
  const transport = (url, receiver) => {
    const frames = new Inbox();
    peers.put({ frames, say: (message) => receiver.received(JSON.stringify(message)), ...receiver });
    receiver.opened();
    return { send: (text) => frames.put(JSON.parse(text)), close: () => receiver.closed() };
  };
  const client = new LobbyClient({ url: 'script', transport, minBackoffMs: 1, maxBackoffMs: 1, pingEveryMs: 3.6e6, timeoutMs: 3.6e6, ...options });
  t.after(() => client.close());
  return { client, peers };
}

/** Resolves with the first state that satisfies `ok`. */
export async function until(client, ok) {
  while (!ok(client.state)) await next(client, 'change');
  return client.state;
}

export function next(client, event) {
  return new Promise((resolve) => {
    const off = client.on(event, (value) => {
      off();
      resolve(value);
    });
  });
}

/** Stands in for a tab's sessionStorage. */
export function tab() {
  const items = new Map();
  return { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value) };
}
