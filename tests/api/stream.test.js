import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";

import {
  assertNear,
  bet,
  drag,
  eventually,
  inParallel,
  listen,
  openMarket,
  password,
  resolve,
  sharedApi,
} from "./harness.js";

const server = await sharedApi({ admin: true, grace: 3600, grant: 1e6 });
const trader = await server.signUp("trader");

async function client(t, headers) {
  const stream = await listen(server, headers);
  t.after(() => stream.socket.terminate());
  return stream;
}
const streamClients = async () =>
  Number(/^lavex_stream_clients (\d+)/m.exec(await server.admin.get("/metrics"))[1]);

test("with no subscription, it pushes each change of every market", async (t) => {
  const stream = await client(t);
  // Its answer shows that the connection is ready, and a refused request changes nothing.
  assert.equal((await stream.subscribe({ channel: "gossip" })).details.field, "channel");
  const market = await openMarket(trader);
  const { stake } = await bet(trader, market, drag(0.5));
  await resolve(trader, market.questions[2], "NO");
  assert.equal((await stream.next()).event, "opened");
  const { event, marketId, version, accountId, amount, latent } = await stream.next();
  assert.deepEqual(
    [event, marketId, version, accountId, amount],
    ["bet", market.id, 2, trader.id, stake],
  );
  assertNear(latent.mean, 0.5);
  assert.equal((await stream.next()).questionId, market.questions[2]);
});

test("the events of one market come whole and in order, across a reconnection", async (t) => {
  const [market, other] = [await openMarket(trader), await openMarket(trader)];
  const subscription = { channel: "events", marketId: market.id };
  const first = await client(t);
  await first.subscribe(subscription);
  const rush = inParallel(400, (i) => bet(trader, i % 4 ? market : other, drag(Math.sin(i))));
  await first.next();
  first.socket.close();
  await once(first.socket, "close");
  const second = await client(t);
  second.send({ type: "subscribe", ...subscription, after: first.messages.at(-1).sequence });
  await rush;
  await eventually(() =>
    [...first.messages, ...second.messages].some(({ version }) => version === 301),
  );
  const resumed = second.messages.slice(
    second.messages.findIndex(({ type }) => type === "subscribed") + 1,
  );
  const versions = [...first.messages.slice(1), ...resumed].map(({ version }) => version);
  assert.deepEqual(
    versions,
    Array.from({ length: 300 }, (_, i) => i + 2),
  );
});

test("a market's state comes at once, then coalesced, and always ends on the latest", async (t) => {
  const market = await openMarket(trader);
  const stream = await client(t);
  const startedAt = Date.now();
  await stream.subscribe({ channel: "state", marketId: market.id, detail: "full" });
  assert.deepEqual((await stream.next()).latent.density, market.latent.density);
  await inParallel(200, (i) => bet(trader, market, drag(Math.sin(i))));
  await eventually(() => stream.messages.at(-1).version === 201);
  assert.ok(stream.messages.length <= 4 + (Date.now() - startedAt) / 250);
  assert.equal(stream.messages.at(-1).edition, market.edition);
  await trader.patch(`/v1/questions/${market.questions[0]}`, { title: "Keeps the capital" });
  await eventually(() => stream.messages.at(-1).edition !== market.edition);
});

test("the account channel is the signed-in account's own", async (t) => {
  const other = await server.signUp();
  const market = await openMarket(trader);
  const stream = await client(t, { Authorization: `Key ${other.apiKey}` });
  await stream.subscribe({ channel: "account" });
  await bet(trader, market, drag(1));
  const { stake } = await bet(other, market, drag(0));
  const { amount, balance } = await stream.next();
  assert.deepEqual([amount, balance], [-stake, await other.balance()]);

  const signedIn = await server.anonymous.request(
    "POST",
    "/v1/session",
    { name: "trader", password },
    { "X-Lavex-Page": "1" },
  );
  const Cookie = signedIn.headers.get("set-cookie").split(";")[0];
  for (const [headers, type] of [
    [{}, "error"],
    [{ Cookie, Origin: "https://example.org" }, "error"],
    [{ Cookie, Origin: server.url }, "subscribed"],
  ]) {
    assert.equal((await (await client(t, headers)).subscribe({ channel: "account" })).type, type);
  }
});

test("revoking a key closes its streams", async (t) => {
  const { id, apiKey } = await trader.post("/v1/me/keys");
  const stream = await client(t, { Authorization: `Key ${apiKey}` });
  const other = await client(t, { Authorization: `Key ${trader.apiKey}` });
  for (const each of [stream, other]) await each.subscribe({ channel: "account" });
  await trader.delete(`/v1/me/keys/${id}`);
  await eventually(() => stream.socket.readyState === stream.socket.CLOSED);

  const market = await openMarket(trader);
  assert.equal((await other.next()).marketId, market.id);
  assert.deepEqual(
    stream.messages.map(({ type }) => type),
    ["subscribed"],
  );
  await assert.rejects(listen(server, { Authorization: `Key ${apiKey}` }), /401/);
});

test("bad requests get errors, and an oversized one ends the connection", async (t) => {
  const stream = await client(t);
  assert.equal((await stream.subscribe({ channel: "state", marketId: "999999" })).code, "notFound");
  assert.equal((await stream.subscribe({ channel: "events", marketid: "1" })).code, "unknownField");
  stream.socket.send("x".repeat(5000));
  assert.equal((await once(stream.socket, "close"))[0], 1009);
  await assert.rejects(trader.get("/v1/stream"), { code: "badHttp" });
});

test("a client that stops reading is dropped, and the others go on", async (t) => {
  await eventually(async () => (await streamClients()) === 0);
  const answers = { kind: "numeric", min: 0, max: 100, bins: 200 };
  const indicators = Array.from({ length: 30 }, (_, i) => ({
    title: `Q${i}`,
    answers,
    range: { median: 50, low: 30, high: 70 },
  }));
  const large = await openMarket(trader, { indicators, liquidity: 1 });
  const market = await openMarket(trader);
  const [stalled, reader] = [await client(t), await client(t)];
  await reader.subscribe({ channel: "events", marketId: market.id });
  stalled.socket.pause();
  // Each is answered with the whole market, about 150 kB.
  for (let i = 0; i < 300; i++)
    stalled.send({ type: "subscribe", channel: "state", marketId: large.id, detail: "full" });
  await eventually(async () => (await streamClients()) === 1);
  await bet(trader, market, drag(1));
  assert.equal((await reader.next()).event, "bet");
});

test("after a restart, a client that missed nothing resumes and one that did is told to reload", async (t) => {
  await openMarket(trader);
  await server.restart();
  const stream = await client(t);
  const { type, sequence } = await stream.subscribe({ channel: "events", after: 1 });
  assert.equal(type, "reload");
  assert.equal((await stream.subscribe({ channel: "events", after: sequence })).type, "subscribed");
});
