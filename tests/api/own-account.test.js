// Naming, keeping and deleting one's own account, on both databases.
import assert from "node:assert/strict";
import { test } from "node:test";

import { CookieClient } from "../support/cookie-client.js";
import { onBothDatabases } from "./both-databases.js";
import {
  Client,
  assertConserved,
  assertVerified,
  bet,
  buy,
  drag,
  openMarket,
  password,
  serviceKeyClient,
  settle,
} from "./harness.js";

const order = { when: "below", threshold: -2, budget: 5 };
const confirmed = { currentPassword: password };

await onBothDatabases({ flags: ["--guests"] }, (server) => {
  const { admin, anonymous } = server;
  const listed = async ({ id }) => (await admin.all("/v1/accounts")).find((one) => one.id === id);
  const signIn = (given) => new CookieClient(server).post("/v1/session", { name: given, password });

  test("a deleted account loses its name and its keys, and everyone is still paid", async () => {
    const [leaver, stayer] = [await server.signUp("leaver"), await server.signUp("stayer")];
    const market = await openMarket(leaver);
    await bet(stayer, market, drag(0.5));
    const other = await openMarket(stayer);
    await bet(leaver, other, buy(other, 0, "YES", 10));
    await leaver.post(`${other.path}/comments`, { text: "It holds" });
    const before = await leaver.balance();
    await leaver.post(`${other.path}/orders`, order);
    const browser = new CookieClient(server);
    await browser.post("/v1/session", { name: "leaver", password });
    const { token } = await admin.post(`/v1/accounts/${leaver.id}/password-resets`);

    await leaver.patch(`/v1/accounts/${leaver.id}`, { name: "leaver at last" });
    await leaver.post("/v1/me/delete", confirmed);
    for (const client of [leaver, browser])
      await assert.rejects(client.get("/v1/me"), { code: "unauthenticated" });
    await assert.rejects(anonymous.post("/v1/password-resets", { token, password }), {
      code: "resetExpired",
    });
    for (const given of ["leaver at last", "Deleted account"])
      await assert.rejects(signIn(given), { code: "wrongPassword" });
    await assert.rejects(admin.post(`/v1/accounts/${leaver.id}/password-resets`), { status: 404 });
    const { deleted, balance } = await listed(leaver);
    assert.deepEqual([deleted, balance], [true, before]);
    assert.deepEqual(await anonymous.all(`${other.path}/orders`), []);
    for (const path of [market.path, `${other.path}/comments`, `${other.path}/bets`]) {
      const shown = JSON.stringify(await anonymous.get(path));
      assert.match(shown, /Deleted account/);
      assert.doesNotMatch(shown, /leaver/);
    }
    assert.notEqual((await server.signUp("leaver at last")).id, leaver.id);

    await settle(admin, market, ["YES", "YES", "YES", "NO"]);
    await settle(stayer, other, ["YES", "NO", "NO", "NO"]);
    await assertConserved(server);
  });

  test("deleting takes the password, or else a session or the platform", async () => {
    const owner = await server.signUp();
    const reader = new Client(server, await owner.post("/v1/me/keys", { scope: "read" }));
    await assert.rejects(anonymous.post("/v1/me/delete", confirmed), { status: 401 });
    await assert.rejects(reader.post("/v1/me/delete", confirmed), { code: "forbidden" });
    await assert.rejects(owner.post("/v1/me/delete"), { code: "wrongPassword" });
    await assert.rejects(owner.post("/v1/me/delete", { ...confirmed, dryRun: true }), {
      code: "unknownField",
    });
    for (const [role, code] of [
      ["suspended", "accountSuspended"],
      ["admin", "forbidden"],
    ]) {
      await admin.patch(`/v1/accounts/${owner.id}`, { [role]: true });
      await assert.rejects(owner.post("/v1/me/delete", confirmed), { code });
      await admin.patch(`/v1/accounts/${owner.id}`, { [role]: false });
    }

    const platform = await serviceKeyClient(server);
    const rival = await serviceKeyClient(server, "rival");
    await assert.rejects(platform.post("/v1/me/delete", confirmed), { code: "forbidden" });
    const opening = { name: "user", externalId: "7" };
    const user = new Client(server, await platform.post("/v1/accounts", opening));
    const asUser = { "X-Lavex-Account": user.id };
    for (const [client, headers] of [[user], [rival, asUser], [owner, asUser]])
      await assert.rejects(client.post("/v1/me/delete", {}, headers), { code: "forbidden" });
    await platform.post("/v1/me/delete", {}, asUser);
    await assert.rejects(platform.get("/v1/me", asUser), { code: "notFound" });
    assert.notEqual((await platform.post("/v1/accounts", opening)).id, user.id);
    const transfer = (direction) =>
      platform.post(`/v1/accounts/${user.id}/transfers`, { amount: 1000, direction });
    await assert.rejects(transfer("toUser"), { code: "notFound" });
    const before = await platform.balance();
    await transfer("fromUser");
    assert.equal(await platform.balance(), before + 1000);
  });

  test("no order outlives an account whose bot trades while it is deleted", async () => {
    const owner = await server.signUp();
    const markets = await Promise.all([1, 2, 3, 4].map(() => openMarket(admin)));
    const before = await owner.balance();
    const bots = markets.map(async ({ path }) => {
      for (;;) await owner.delete(`/v1/orders/${(await owner.post(`${path}/orders`, order)).id}`);
    });
    const ended = Promise.allSettled(bots);
    await owner.post("/v1/me/delete", confirmed);
    for (const { reason } of await ended) assert.equal(reason.code, "unauthenticated");
    assert.equal((await listed(owner)).balance, before);
  });

  test("the admins are told when a deleted account's question awaits its answer", async () => {
    const [creator, closer] = [await server.signUp(), await server.signUp()];
    await admin.patch(`/v1/accounts/${closer.id}`, { admin: true });
    const { id } = await creator.post("/v1/questions", { title: "Rain" });
    await creator.post("/v1/me/delete", confirmed);
    await closer.post(`/v1/questions/${id}/close`);
    const [{ kind, question }] = await admin.all("/v1/me/notifications");
    assert.deepEqual([kind, question.id], ["due", id]);
  });

  test("a guest takes a name and a password in one step, or neither", async () => {
    const guest = new CookieClient(server);
    const before = await guest.post("/v1/guests");
    const keep = (given, secret) =>
      guest.post("/v1/me/password", { name: given, password: secret });
    await assert.rejects(keep("admin", password), { code: "nameTaken" });
    await assert.rejects(keep("kept", "short"), { field: "password" });
    assert.deepEqual(await guest.get("/v1/me"), before);
    await keep("kept", password);
    const after = { ...before, name: "kept", guest: false, hasPassword: true };
    assert.deepEqual(await signIn("kept"), after);
    assert.deepEqual(await listed(before), after);
    await assert.rejects(keep("kept", "another password"), { code: "wrongPassword" });
  });

  test("nobody takes the exchange's name, or that of deleted accounts", async () => {
    const guest = new CookieClient(server);
    const { id } = await guest.post("/v1/guests");
    const reserved = { code: "nameTaken", message: /is reserved/ };
    const rename = (given) => guest.patch(`/v1/accounts/${id}`, { name: given });
    await assert.rejects(server.signUp("Lavex"), reserved);
    for (const given of ["lavex", "ＬＡＶＥＸ", "L.a.v.e.x", "Lávex support", "deleted_account"])
      await assert.rejects(rename(given), reserved);
    await rename("Fan of Lavex");
  });

  test("a browser's sign-up makes no key, and its ended session is told so", async () => {
    const browser = new CookieClient(server);
    const { apiKey } = await browser.post("/v1/accounts", { name: "browsing", password });
    assert.deepEqual([apiKey, await browser.all("/v1/me/keys")], [undefined, []]);
    await browser.post("/v1/me/sign-out");
    await assert.rejects(anonymous.get("/v1/me", { Cookie: browser.cookies.header }), {
      message: /you are signed out: sign in to do this$/,
    });
  });

  test("a suspended account's reset link is refused, and works once it is reinstated", async () => {
    const { id } = await server.signUp();
    const { token } = await admin.post(`/v1/accounts/${id}/password-resets`);
    const reset = () => anonymous.post("/v1/password-resets", { token, password });
    await admin.patch(`/v1/accounts/${id}`, { suspended: true });
    await assert.rejects(reset(), { code: "accountSuspended" });
    await admin.patch(`/v1/accounts/${id}`, { suspended: false });
    assert.equal((await reset()).id, id);
  });

  test("after all that, the records follow from the log and the money adds up", async () => {
    await assertVerified(server);
  });
});
