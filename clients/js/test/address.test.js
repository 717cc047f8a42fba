// Wrong addresses and outages, around the real gateway that js_test.go starts.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import test from 'node:test';
import { LobbyClient, overWebSocket } from '../src/index.js';
import { next } from './script.js';

const WebSocket = createRequire(resolve('package.json'))('ws');
const gateway = process.env.FOYER_URL;

/** Hides why a handshake failed, as the WebSocket of a browser or of Node 22 does. */
class Discreet extends WebSocket {
  addEventListener(type, listener) {
    super.addEventListener(type, type === 'error' ? () => listener({}) : listener);
  }
}

function client(t, url, transport) {
  const lobby = new LobbyClient({ url, transport, minBackoffMs: 1, maxBackoffMs: 1, timeoutMs: 60000 });
  t.after(() => lobby.close());
  return lobby;
}

/** Starts a web server that is no lobby. It gives every request its current `status` and `headers`. */
async function site(t, status, headers = {}) {
  const state = { status, headers, probes: 0 };
  const server = createServer((request, response) => {
    if (!request.headers.upgrade) state.probes++;
    response.writeHead(state.status, { ...state.headers, Connection: 'close' }).end('<html>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return Object.assign(state, { url: `ws://127.0.0.1:${server.address().port}/v1/ws` });
}

async function keepsTrying(lobby, attempts) {
  for (let i = 0; i < attempts; i++) assert.equal((await next(lobby, 'error')).code, 'connection-lost');
}

for (const Socket of [WebSocket, Discreet]) {
  const sockets = overWebSocket(Socket);
  const it = (name, body) => test(`${Socket.name} ${name}`, { timeout: 60000 }, body);

  it('gives up, with the cause, on an address that will never work', async (t) => {
    for (const [url, message] of [
      [gateway.replace('/v1/ws', '/ws'), /404: .* it is at \/v1\/ws/],
      [`${gateway}?realm=mars`, /404: there is no realm "mars"/],
      [`${gateway}?realm=a;b`, /400: the query is malformed/],
      [`${gateway}#top`, /cannot connect: .*fragment/],
      ['ws://127.0.0.1:99999/v1/ws', /cannot connect: Invalid URL/],
      [(await site(t, 200)).url, /200: there is no lobby/],
      [(await site(t, 301, { Location: '/elsewhere' })).url, /301: there is no lobby/],
    ]) {
      const lobby = client(t, url, sockets);
      const waiting = [lobby.connect(), lobby.chat('hi')];
      await Promise.all(waiting.map((promise) => assert.rejects(promise, { code: 'bad-address', message })));
      assert.equal(lobby.phase, 'disconnected');
    }
  });

  it('waits out an outage with few probes, and then finds that the address is wrong', async (t) => {
    for (const status of [429, 502, 503]) {
      const balancer = await site(t, status);
      const lobby = client(t, balancer.url, sockets);
      const connected = lobby.connect();
      await keepsTrying(lobby, 12);
      assert.equal(balancer.probes, Socket === Discreet ? 2 : 0);
      balancer.status = 404;
      await assert.rejects(connected, { code: 'bad-address' });
    }
  });

  it('never gives up on an address that has worked', async (t) => {
    const proxy = await site(t, 404);
    let url = gateway;
    const lobby = client(t, gateway, (_, receiver) => sockets(url, receiver));
    await lobby.connect();
    lobby.close();
    url = proxy.url;
    const connected = lobby.connect();
    await keepsTrying(lobby, 3);
    url = gateway;
    await connected;
    assert.equal(proxy.probes, 0);
  });
}

test('an older gateway, which takes a probe for a bad handshake, is tried again', { timeout: 60000 }, async (t) => {
  const older = await site(t, 400, { 'Sec-WebSocket-Version': '13' });
  const lobby = client(t, older.url, overWebSocket(Discreet));
  lobby.connect();
  await keepsTrying(lobby, 2);
  assert.equal(older.probes, 1);
});
