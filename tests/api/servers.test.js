// Three servers on one PostgreSQL, as their clients see them.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";

import { startPostgres } from "../support/postgres.js";
import {
  Client,
  bet,
  buy,
  drag,
  eventually,
  inParallel,
  listen,
  openMarket,
  startApi,
} from "./harness.js";

const postgres = await startPostgres();
const db = postgres.url;
const servers = [await startApi({ db }), await startApi({ db }), await startApi({ db })];
after(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  await postgres.stop();
});
const onEach = ({ apiKey }) => servers.map((server) => new Client(server, { apiKey }));

test("each server's feeds have every event in order, wherever the bets went", async (t) => {
  const traders = onEach(await servers[0].signUp("trader"));
  const market = await openMarket(traders[0], { liquidity: 1 });
  const feeds = await Promise.all(servers.map((server) => listen(server)));
  t.after(() => feeds.forEach(({ socket }) => socket.terminate()));
  for (const { send, messages } of feeds) {
    send({ type: "subscribe", channel: "events", marketId: market.id });
    send({ type: "subscribe", channel: "state", marketId: market.id });
    await eventually(() => messages.filter(({ type }) => type === "subscribed").length === 2);
  }
  await inParallel(150, (i) => bet(traders[i % 3], market, drag(Math.sin(i))));
  for (const { messages } of feeds) {
    await eventually(() => messages.filter(({ version }) => version === 151).length === 2);
    assert.deepEqual(
      messages.filter(({ event }) => event === "bet").map(({ version }) => version),
      Array.from({ length: 150 }, (_, i) => i + 2),
    );
  }
});

test("credits are staked once, and a repeated request happens once, across servers", async () => {
  const indicators = [{ title: "Rain", probability: 0.5 }];
  const markets = await inParallel(2, async (i) =>
    openMarket(await servers[i].signUp(`maker${i}`), { liquidity: 600, indicators }),
  );
  const spenders = onEach(await servers[2].signUp("spender"));
  const move = { kind: "price", index: 0, probability: 1 - 0.5 / Math.E };
  const results = await Promise.allSettled(
    markets.map((market, i) => bet(spenders[i], market, move)),
  );
  assert.deepEqual(results.map(({ reason }) => reason?.code).sort(), [
    "insufficientFunds",
    undefined,
  ]);
  const keys = await Promise.all(
    spenders.map((spender) => spender.post("/v1/me/keys", {}, { "Idempotency-Key": "once" })),
  );
  for (const key of keys) assert.deepEqual(key, keys[0]);
});

test("a key revoked on one server stops on the others", async () => {
  const owner = await servers[0].signUp("owner");
  const key = await owner.post("/v1/me/keys");
  const feed = await listen(servers[1], { Authorization: `Key ${key.apiKey}` });
  // A new stream checks its key by itself. Once past that, only the revocation's event closes it.
  await feed.subscribe({ channel: "account" });
  assert.equal((await onEach(key)[1].get("/v1/me")).id, owner.id);
  await Promise.all([once(feed.socket, "close"), owner.delete(`/v1/me/keys/${key.id}`)]);
  await assert.rejects(onEach(key)[1].get("/v1/me"), { status: 401 });
});

test("a purchase made on one server is named in full on another's stream", async (t) => {
  const trader = await servers[0].signUp("buyer");
  const market = await openMarket(trader, { liquidity: 1 });
  const feed = await listen(servers[1]);
  t.after(() => feed.socket.terminate());
  await feed.subscribe({ channel: "events", marketId: market.id });
  const { shares } = await bet(trader, market, buy(market, 2, "NO", 1));
  const sent = await eventually(() => feed.messages.find(({ event }) => event === "bet"));
  assert.deepEqual(sent.shares, [{ questionId: market.questions[2], shares: [shares, 0] }]);
});
