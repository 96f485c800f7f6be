// Webhooks, sent to receivers on loopback and checked by the scheme's own library.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { Webhook } from "standardwebhooks";

import { specification } from "../../schema/openapi.mjs";
import { onBothDatabases } from "./both-databases.js";
import {
  Client,
  assertFits,
  assertVerified,
  bet,
  buy,
  eventually,
  inParallel,
  listen,
  openMarket,
  password,
  serviceKeyClient,
  settle,
  startApi,
} from "./harness.js";
import { organise } from "./tournament-support.js";

/** Its `answer(response)` can be replaced. `requests` has what came, whatever the answer was. */
async function startReceiver(t) {
  const http = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    receiver.requests.push({ path: request.url, headers: request.headers, body });
    receiver.answer(response);
  });
  const receiver = {
    requests: [],
    answer: (response) => response.end(),
    start: (port = new URL(receiver.url).port) => once(http.listen(port, "127.0.0.1"), "listening"),
    stop: () => (http.close(), http.closeAllConnections()),
  };
  await receiver.start(0);
  t.after(receiver.stop);
  return Object.assign(receiver, { url: `http://127.0.0.1:${http.address().port}/hook` });
}

/** The messages of signed requests, with repeats skipped as the docs say. */
function messagesOf(requests, secret) {
  const messages = [];
  for (const { headers, body } of requests) {
    const payload = new Webhook(secret).verify(body, headers);
    assertFits(specification.components.schemas.WebhookBody, payload, "the webhook");
    const last = messages.at(-1)?.sequence ?? 0;
    messages.push(...payload.data.filter(({ sequence }) => sequence > last));
  }
  return messages;
}

await onBothDatabases({}, (server, database) => {
  const { admin } = server;
  let platforms = 0;

  /** A platform with a user, and a webhook. `pay(n)` gives the user n credits. */
  async function hooked(t) {
    const receiver = await startReceiver(t);
    const platform = await serviceKeyClient(server, `platform${++platforms}`);
    const user = new Client(server, await platform.post("/v1/accounts", { name: "user" }));
    const path = `/v1/accounts/${platform.id}/webhook`;
    const { secret } = await admin.post(path, { url: receiver.url });
    t.after(() => admin.delete(path));
    const state = async () => (await platform.get(path)).webhook;
    return {
      ...{ receiver, platform, user, path, secret },
      pay: (amount, by = platform) =>
        by.post(`/v1/accounts/${user.id}/transfers`, { amount, direction: "toUser" }),
      paid: (requests = receiver.requests, key = secret) =>
        messagesOf(requests, key)
          .filter(({ accountId }) => accountId === user.id)
          .map(({ amount }) => amount),
      failed: (pattern) => eventually(async () => pattern.test((await state()).failure ?? "")),
      caughtUp: () =>
        eventually(async () => {
          const { deliveredThrough, lastSequence, failure } = await state();
          return deliveredThrough === lastSequence && !failure;
        }),
    };
  }

  test("a webhook gets what the stream shows its platform, signed", async (t) => {
    const [stranger, organiser] = [await server.signUp(), await server.signUp()];
    const { receiver, platform, user, secret, pay, caughtUp } = await hooked(t);
    const stream = await listen(server, { Authorization: `Bearer ${platform.apiKey}` });
    t.after(() => stream.socket.terminate());
    for (const channel of ["events", "account", "users"]) await stream.subscribe({ channel });

    const hidden = await openMarket(organiser, { tournamentId: (await organise(organiser)).id });
    const market = await openMarket(stranger);
    await pay(5);
    for (const trader of [user, stranger]) await bet(trader, market, buy(market, 0, "YES", 10));
    await settle(stranger, market, ["YES", "NO", "NO", "NO"]);
    await caughtUp();
    await eventually(() => stream.messages.some(({ event }) => event === "settled"));

    const sent = messagesOf(receiver.requests, secret);
    const streamed = stream.messages.slice(3);
    for (const message of streamed) delete message.latent;
    const inOrder = (messages) =>
      [...messages].sort((a, b) => a.sequence - b.sequence || b.type.localeCompare(a.type));
    assert.deepEqual(sent, inOrder(streamed));
    assert.deepEqual(
      sent
        .filter(({ type }) => type === "account")
        .map(({ accountId, reason }) => [accountId, reason])
        .slice(0, 4),
      [
        [platform.id, "transfer"],
        [user.id, "transfer"],
        [user.id, "stake"],
        [user.id, "payout"],
      ],
    );
    assert.ok(sent.every(({ marketId }) => marketId !== hidden.id));
    const [{ body, headers }] = receiver.requests;
    assert.throws(() => new Webhook(secret).verify(`${body} `, headers), /signature/);
  });

  test("a receiver that is down misses nothing, even over a crash", async (t) => {
    const { receiver, pay, paid, failed, caughtUp } = await hooked(t);
    await pay(1);
    await caughtUp();
    receiver.stop();
    // More than one request can hold.
    const amounts = Array.from({ length: 60 }, (_, i) => i + 2).map((n) => n / 8);
    for (const amount of amounts) await pay(amount);
    await failed(/connect/);
    await server.stop("SIGKILL");
    await receiver.start();
    await server.start();
    await caughtUp();
    assert.deepEqual(paid(), [1, ...amounts]);
    assert.equal(receiver.requests.length, 3);
  });

  test("a redirect is not followed, and a refusal is sent again", async (t) => {
    const { receiver, pay, paid, failed, caughtUp } = await hooked(t);
    const elsewhere = await startReceiver(t);
    receiver.answer = (response) => response.writeHead(307, { Location: elsewhere.url }).end();
    await pay(1);
    await failed(/307, and redirects are not followed/);
    receiver.answer = (response) => response.end("x".repeat(1 << 20));
    await caughtUp();
    const ids = new Set(receiver.requests.map(({ headers }) => headers["webhook-id"]));
    assert.ok(receiver.requests.length > 1);
    assert.deepEqual([ids.size, paid(), elsewhere.requests], [1, [1], []]);
  });

  test("a receiver that hangs holds up no other, nor the server's stop", async (t) => {
    const [slow, quick] = [await hooked(t), await hooked(t)];
    slow.receiver.answer = () => {};
    await slow.pay(1);
    await eventually(() => slow.receiver.requests.length > 0);
    await slow.pay(2);
    await quick.pay(3);
    await quick.caughtUp();
    assert.equal(await server.stop(), 0);
    slow.receiver.answer = (response) => response.end();
    slow.receiver.requests.length = 0;
    await server.start();
    await slow.caughtUp();
    assert.deepEqual([slow.paid(), quick.paid()], [[1, 2], [3]]);
  });

  test(
    "a request that is never answered is given up and sent again",
    { skip: !process.env.LAVEX_LONG },
    async (t) => {
      const { receiver, pay, paid, failed, caughtUp } = await hooked(t);
      receiver.answer = () => {};
      await pay(1);
      await failed(/Timeout/);
      receiver.answer = (response) => response.end();
      await caughtUp();
      assert.deepEqual(paid(), [1]);
    },
  );

  test("a new address takes over the backlog, and removal drops it", async (t) => {
    const { receiver, platform, path, pay, paid, failed, caughtUp } = await hooked(t);
    const refuse = (response) => response.writeHead(503, { "Retry-After": 200 }).end();
    receiver.answer = refuse;
    await pay(1);
    await failed(/503/);
    const next = await startReceiver(t);
    const { secret } = await admin.post(path, { url: next.url });
    await caughtUp();
    assert.deepEqual(paid(next.requests, secret), [1]);
    assert.throws(() => paid(next.requests), /signature/);

    next.answer = refuse;
    await pay(2);
    await failed(/503/);
    await admin.delete(path);
    assert.deepEqual(await platform.get(path), {});
    const last = await startReceiver(t);
    const fresh = await admin.post(path, { url: last.url });
    await pay(3);
    await caughtUp();
    assert.deepEqual(paid(last.requests, fresh.secret), [3]);
    const { items } = await admin.get("/v1/admin-log?limit=2");
    assert.deepEqual(
      items.map(({ action }) => action),
      ["setWebhook", "removeWebhook"],
    );
  });

  test("nothing is sent to an account that has been deleted", async (t) => {
    const [leaver, stayer] = [await server.signUp(), await server.signUp()];
    const [silent, busy] = [await startReceiver(t), await startReceiver(t)];
    const paths = [leaver, stayer].map(({ id }) => `/v1/accounts/${id}/webhook`);
    await admin.post(paths[0], { url: silent.url });
    await admin.post(paths[1], { url: busy.url });
    await leaver.post("/v1/me/delete", { currentPassword: password });
    const market = await openMarket(stayer);
    await bet(stayer, market, buy(market, 0, "YES", 1));
    await eventually(() => busy.requests.some(({ body }) => body.includes('"stake"')));
    assert.deepEqual(silent.requests, []);
    for (const path of paths) await admin.delete(path);
  });

  test("only an admin sets an address, and it must be one", async (t) => {
    const { receiver, platform, user, path } = await hooked(t);
    for (const wrong of [platform, user]) {
      await assert.rejects(wrong.post(path, { url: receiver.url }), { code: "forbidden" });
      await assert.rejects(wrong.delete(path), { code: "forbidden" });
    }
    await assert.rejects(user.get(path), { code: "forbidden" });
    const { url } = receiver;
    for (const bad of [
      "",
      "hook",
      url.slice(7),
      url.replace("http", "ftp"),
      `${url} x`,
      `${url}\r\nA: b`,
      `${url}\0`,
      url + "x".repeat(2000),
    ])
      await assert.rejects(admin.post(path, { url: bad }), { field: "url" }, JSON.stringify(bad));
    assert.equal((await admin.get(path)).webhook.url, url);
  });

  if (database === "PostgreSQL") {
    test("two servers send each message once, in order", async (t) => {
      const second = await startApi({ db: server.db });
      t.after(() => second.stop());
      const { receiver, platform, pay, paid, caughtUp } = await hooked(t);
      const clients = [platform, new Client(second, { apiKey: platform.apiKey })];
      await inParallel(40, (i) => pay(1, clients[i % 2]));
      await caughtUp();
      const sequences = receiver.requests
        .flatMap(({ body }) => JSON.parse(body).data)
        .map(({ sequence }) => sequence);
      assert.deepEqual(
        sequences,
        Array.from({ length: 80 }, (_, i) => sequences[0] + i),
      );
      assert.equal(paid().length, 40);
    });
  }

  test("the records follow from the log", () => assertVerified(server));
});
