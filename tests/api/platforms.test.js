// What a service key can do for its users, and how it hears of them.
import assert from "node:assert/strict";
import { test } from "node:test";

import { randomStream, seed } from "../support/random.js";
import { onBothDatabases } from "./both-databases.js";
import {
  Client,
  assertVerified,
  bet,
  buy,
  eventually,
  listen,
  micros,
  openMarket,
  password,
  resolve,
  serviceKeyClient,
} from "./harness.js";

const page = { "X-Lavex-Page": "1" };
const forbidden = { code: "forbidden" };
const keyOf = ({ apiKey }) => ({ Authorization: `Bearer ${apiKey}` });
const edit = (by, { id }, body, headers) => by.patch(`/v1/accounts/${id}`, body, headers);
const move = (by, { id }, amount, direction, headers) =>
  by.post(`/v1/accounts/${id}/transfers`, { amount, direction }, headers);

await onBothDatabases({ grace: 3600 }, (server) => {
  const { admin, anonymous } = server;
  let platforms = 0;
  const newPlatform = () => serviceKeyClient(server, `Platform ${++platforms}`);
  const open = async (platform, name, more) =>
    new Client(server, await platform.post("/v1/accounts", { name, ...more }));
  const balanceOf = async (client) => (await client.get("/v1/me")).balance;

  test("each platform's users have names of their own", async () => {
    const [north, south] = [await newPlatform(), await newPlatform()];
    const local = await server.signUp("Grace");
    const [first, second] = [await open(north, "Grace"), await open(south, "grace")];
    await assert.rejects(open(north, "GRACE"), { code: "nameTaken" });
    await open(north, "Alan");
    await server.signUp("Alan");

    const signIn = (name) => anonymous.post("/v1/session", { name, password }, page);
    assert.equal((await signIn("grace")).id, local.id);
    const { account } = await anonymous.get(`/v1/accounts/${first.id}/profile`);
    assert.deepEqual(account, { id: first.id, name: "Grace", platform: "Platform 1" });
    const { items } = await admin.get("/v1/accounts?name=GRA");
    assert.deepEqual(items.map(({ id }) => id).sort(), [local.id, first.id, second.id].sort());
    await assert.rejects(admin.post(`/v1/accounts/${first.id}/password-resets`), forbidden);
  });

  test("an account is renamed by itself, its platform or an admin", async () => {
    const [platform, other, local] = [
      await newPlatform(),
      await newPlatform(),
      await server.signUp("Ada"),
    ];
    const [user, neighbour] = [await open(platform, "One"), await open(platform, "Two")];
    assert.equal((await edit(platform, user, { name: "Ada" })).name, "Ada");
    assert.equal((await edit(user, user, { name: "ADA" })).name, "ADA");
    await assert.rejects(edit(neighbour, neighbour, { name: "ada" }), { code: "nameTaken" });
    await edit(neighbour, neighbour, { name: "One" });

    await edit(local, local, { name: "Countess" });
    assert.equal((await local.get("/v1/me")).name, "Countess");
    await assert.rejects(anonymous.post("/v1/session", { name: "Ada", password }, page), {
      status: 401,
    });
    await anonymous.post("/v1/session", { name: "countess", password }, page);
    await edit(admin, local, { name: "Lady" });
    assert.equal((await admin.get("/v1/admin-log?limit=1")).items[0].action, "rename");

    for (const name of ["", " x", "x".repeat(61), "a\nb", "\u0430dmin"])
      await assert.rejects(edit(local, local, { name }), { field: "name" });
    for (const body of [{}, { name: "Both", suspended: false }])
      await assert.rejects(edit(admin, local, body), { code: "invalidField" });
    const tradeKey = new Client(server, await platform.post("/v1/me/keys"));
    for (const wrong of [other, local, neighbour, tradeKey]) {
      await assert.rejects(edit(wrong, user, { name: "Stolen" }), forbidden);
      await assert.rejects(edit(wrong, user, { suspended: true }), forbidden);
    }
    await assert.rejects(
      edit(platform, user, { name: "x" }, { "X-Lavex-Account": neighbour.id }),
      forbidden,
    );
    await assert.rejects(edit(platform, local, { name: "Stolen" }), forbidden);
    await assert.rejects(edit(platform, user, { admin: true }), forbidden);
    await assert.rejects(edit(local, local, { admin: true }), forbidden);
  });

  test("a platform suspends its users, and cannot lift an admin's suspension", async () => {
    const platform = await newPlatform();
    const user = await open(platform, "Rowdy");
    const write = () => user.post("/v1/questions", { title: "Rain?" });
    await edit(platform, user, { suspended: true });
    await assert.rejects(write(), { code: "accountSuspended" });
    await assert.rejects(edit(user, user, { suspended: false }), { code: "accountSuspended" });
    await edit(platform, user, { suspended: false });
    await write();

    await edit(platform, user, { suspended: true });
    await edit(admin, user, { suspended: true });
    for (const suspended of [true, false])
      await assert.rejects(edit(platform, user, { suspended }), forbidden);
    await edit(admin, user, { suspended: false });
    await edit(admin, platform, { suspended: true });
    await assert.rejects(edit(platform, user, { suspended: true }), { code: "accountSuspended" });
    await assert.rejects(move(platform, user, 1, "fromUser"), { code: "accountSuspended" });
  });

  test("credits move only between a platform and its own users", async () => {
    const [platform, other] = [await newPlatform(), await newPlatform()];
    const [user, neighbour] = [
      await open(platform, "Saver", { grant: false }),
      await open(platform, "Next"),
    ];
    assert.deepEqual([await balanceOf(user), await user.all("/v1/me/ledger")], [0, []]);
    const once = { "Idempotency-Key": "deposit" };
    for (let tries = 0; tries < 2; ++tries) await move(platform, user, 30.5, "toUser", once);
    assert.equal((await move(platform, user, 10, "fromUser")).balance, 20.5);
    assert.deepEqual(
      (await user.all("/v1/me/ledger")).map((entry) => [
        entry.reason,
        entry.amount,
        entry.counterparty.id,
      ]),
      [
        ["transfer", -10, platform.id],
        ["transfer", 30.5, platform.id],
      ],
    );

    await assert.rejects(move(platform, user, 20.500001, "fromUser"), /the user's balance is 20.5/);
    await assert.rejects(move(platform, user, 980, "toUser"), /the platform's balance is 979.5/);
    for (const amount of [0, -1, 1e-7, 1e30, "1"])
      await assert.rejects(move(platform, user, amount, "toUser"), { field: "amount" });
    await assert.rejects(move(platform, user, 1), { field: "direction" });
    const tradeKey = new Client(server, await platform.post("/v1/me/keys"));
    for (const wrong of [other, user, neighbour, admin, tradeKey])
      await assert.rejects(move(wrong, user, 1, "fromUser"), forbidden);
    for (const victim of [other, platform, admin])
      await assert.rejects(move(platform, victim, 1, "fromUser"), forbidden);
    await assert.rejects(
      move(platform, user, 1, "fromUser", { "X-Lavex-Account": neighbour.id }),
      forbidden,
    );
    await assert.rejects(anonymous.post("/v1/accounts", { name: "Poor", password, grant: false }), {
      field: "grant",
    });
    assert.deepEqual([await balanceOf(platform), await balanceOf(user)], [979.5, 20.5]);
  });

  test("transfers made at once conserve credits, and overdraw nobody", async () => {
    const random = randomStream("transfers");
    const platform = await newPlatform();
    const users = [
      await open(platform, "A", { grant: false }),
      await open(platform, "B", { grant: false }),
    ];
    const expected = [0, 0];
    await Promise.all(
      Array.from({ length: 60 }, async () => {
        const [who, sign, amount] = [
          Math.floor(random() * 2),
          random() < 0.6 ? 1 : -1,
          Math.ceil(random() * 3e8),
        ];
        await move(platform, users[who], amount / 1e6, sign > 0 ? "toUser" : "fromUser").then(
          () => (expected[who] += sign * amount),
          (error) => assert.equal(error.code, "insufficientFunds"),
        );
      }),
    );
    const held = (await Promise.all([...users, platform].map(balanceOf))).map(micros);
    assert.deepEqual(held, [...expected, 1e9 - expected[0] - expected[1]], `LAVEX_SEED=${seed}`);
    assert.ok(held.every((amount) => amount >= 0));
  });

  test("one channel carries all of a platform's users, and nobody else's", async (t) => {
    const [platform, other] = [await newPlatform(), await newPlatform()];
    const early = await open(platform, "Early");
    const streamOf = async (headers) => {
      const stream = await listen(server, headers);
      t.after(() => stream.socket.terminate());
      return stream;
    };
    const stream = await streamOf(keyOf(platform));
    const { sequence } = await stream.subscribe({ channel: "users" });
    const late = await open(platform, "Late");
    await move(other, await open(other, "Stranger"), 1, "toUser");
    await move(platform, early, 5, "toUser");
    const market = await openMarket(other);
    await bet(late, market, buy(market, 0, "YES", 7));

    const entries = () => stream.messages.filter(({ type }) => type === "account");
    await eventually(() => entries().at(-1)?.reason === "stake");
    assert.deepEqual(
      entries().map(({ accountId, reason, balance }) => [accountId, reason, Math.round(balance)]),
      [
        [late.id, "grant", 1000],
        [early.id, "transfer", 1005],
        [late.id, "stake", 993],
      ],
    );
    const resumed = await streamOf(keyOf(platform));
    await resumed.subscribe({ channel: "users", after: sequence });
    for (const entry of entries()) assert.deepEqual(await resumed.next(), entry);

    const tradeKey = await platform.post("/v1/me/keys");
    const asUser = { ...keyOf(platform), "X-Lavex-Account": late.id };
    for (const headers of [{}, keyOf(early), keyOf(admin), keyOf(tradeKey), asUser])
      assert.equal(
        (await (await streamOf(headers)).subscribe({ channel: "users" })).code,
        "forbidden",
      );
  });

  test("a question's event has its status and outcome", async (t) => {
    const creator = await server.signUp();
    const answers = { kind: "numeric", min: 0, max: 100 };
    const market = await openMarket(creator, {
      indicators: [
        { title: "Rain?", probability: 0.5, loading: 0.5 },
        { title: "Millimetres?", answers, range: { low: 20, median: 40, high: 60 }, loading: 0.5 },
        { title: "Snow?", probability: 0.5, loading: 0.5 },
      ],
    });
    const [rain, amount, snow] = market.questions;
    const stream = await listen(server);
    t.after(() => stream.socket.terminate());
    await stream.subscribe({ channel: "events", marketId: market.id });
    await resolve(creator, rain, "YES");
    await creator.post(`/v1/questions/${rain}/withdraw`);
    await resolve(creator, rain, "NO");
    await resolve(creator, amount, 41.25);
    for (const id of [rain, amount]) await admin.post(`/v1/questions/${id}/finalize`);
    await admin.post(`${market.path}/cancel`);
    await eventually(() => stream.messages.at(-1).event === "settled");
    assert.deepEqual(
      stream.messages
        .filter(({ event }) => event === "question")
        .map(({ questionId, status, outcome }) => [questionId, status, outcome]),
      [
        [rain, "provisional", "YES"],
        [rain, "closed", undefined],
        [rain, "provisional", "NO"],
        [amount, "provisional", 41.25],
        [rain, "final", "NO"],
        [amount, "final", 41.25],
        [snow, "final", "NA"],
        [undefined, "final", "NA"],
      ],
    );
  });

  test("the records follow from the log", () => assertVerified(server));
});
