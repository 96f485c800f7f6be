// Comments, notifications, administration and passwords.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { startPostgres } from "../support/postgres.js";
import { assertNear, assertVerified, bet, Client, crowd, drag, eventually, openMarket, password, resolve, startApi } from "./harness.js";
import { organise } from "./tournament-support.js";

const postgres = await startPostgres();
const servers = {
  SQLite: await startApi({ admin: true, grace: 3600, flags: ["--guests"] }),
  PostgreSQL: await startApi({ admin: true, grace: 3600, flags: ["--guests"], db: postgres.url }),
};
after(async () => {
  for (const server of Object.values(servers)) await server.stop();
  await postgres.stop();
});

const page = { "X-Lavex-Page": "1" };
const draft = { title: "Aid arrives", probability: 0.4, loading: 0.5 };
const pluck = (items, name) => items.map((item) => item[name]);

for (const [database, server] of Object.entries(servers)) {
  const { admin, anonymous } = server;
  const newestActions = async (limit) => (await admin.get(`/v1/admin-log?limit=${limit}`)).items.reverse();
  const cookieOf = ({ headers }) => ({ ...page, Cookie: headers.get("set-cookie")?.split(";")[0] });
  const signIn = async (name, given = password) =>
    cookieOf(await anonymous.request("POST", "/v1/session", { name, password: given }, page));
  const isSignedIn = async (cookie) => Boolean(cookie.Cookie && (await anonymous.get("/v1/session", cookie)).account);

  describe(database, () => {
    test("comments come in threads, and can carry one's own bet", async () => {
      const [ann, bob] = await crowd(server, "talker", 2);
      const [market, other] = [await openMarket(ann), await openMarket(ann)];
      const say = (who, text, more) => who.post(`${market.path}/comments`, { text, ...more });
      const { version } = await bet(bob, market, drag(0.4));
      const first = await say(bob, "<b>Aid</b> is *coming*", { betVersion: version });
      assert.deepEqual([first.text, first.bet.kind], ["<b>Aid</b> is *coming*", "latent"]);
      await say(ann, "Another matter");
      const reply = await say(ann, "Is it?", { parentId: first.id });
      await say(bob, "It is", { parentId: reply.id });
      const thread = ["Another matter", first.text, "Is it?", "It is"];
      for (const limit of [1, 50]) assert.deepEqual(pluck(await anonymous.all(`${market.path}/comments?limit=${limit}`), "text"), thread);

      for (const betVersion of [1, version, 99]) await assert.rejects(say(ann, "Mine", { betVersion }), { field: "betVersion" });
      for (const text of [" \n", "x".repeat(10_001), "\0"]) await assert.rejects(say(ann, text), { field: "text" });
      await assert.rejects(ann.post(`${other.path}/comments`, { text: "Hi", parentId: first.id }), { field: "parentId" });

      await assert.rejects(ann.delete(`/v1/comments/${first.id}`), { code: "forbidden" });
      await admin.delete(`/v1/comments/${first.id}`);
      await bob.delete(`/v1/comments/${(await say(bob, "Oops")).id}`);
      const [, , hidden] = await bob.all(`${market.path}/comments`);
      assert.deepEqual([hidden.id, hidden.hidden, hidden.text, hidden.bet], [first.id, true, undefined, undefined]);
      assert.equal((await bob.get(market.path)).commentCount, 3);
      const [logged] = await newestActions(1);
      assert.deepEqual([logged.action, logged.comment.text], ["hideComment", first.text]);

      const inside = await openMarket(ann, { tournamentId: (await organise(ann, {}, [bob])).id });
      await ann.delete(`/v1/comments/${(await bob.post(`${inside.path}/comments`, { text: "Rude" })).id}`);
    });

    test("each kind of notification reaches whom it concerns, and nobody else", async () => {
      const [creator, trader, idle] = await crowd(server, "listener", 3);
      const inbox = (who) => who.get("/v1/me/notifications");
      const kinds = async (who) => pluck((await inbox(who)).items, "kind").reverse();
      const market = await openMarket(creator, { indicators: [{ title: "Rain", probability: 0.5 }] });
      const [questionId] = market.questions;
      await trader.post(`${market.path}/orders`, { questionId, when: "below", threshold: 0.5, budget: 9 });
      await bet(creator, market, { kind: "price", questionId, probability: 0.4 });
      const { id: parentId } = await trader.post(`${market.path}/comments`, { text: "Why?" });
      for (const who of [trader, creator]) await who.post(`${market.path}/comments`, { text: "Clouds", parentId });
      await trader.post(`${market.path}/proposals`, draft);
      await eventually(() => creator.patch(`/v1/questions/${questionId}`, { closesAt: Date.now() + 200 }).catch(() => false));
      await eventually(async () => (await kinds(creator)).includes("due"));
      await resolve(creator, questionId, "YES");
      await admin.post(`/v1/questions/${questionId}/finalize`);
      await eventually(async () => (await creator.get(market.path)).status === "settled");

      assert.deepEqual(await kinds(trader), ["fill", "reply", "resolution", "payout"]);
      assert.deepEqual(await kinds(creator), ["proposal", "due", "payout", "settlement"]);
      assert.deepEqual(await kinds(idle), []);
      const { items, unreadCount } = await inbox(trader);
      assert.equal(items[0].amount, (await trader.get("/v1/me/ledger")).items[0].amount);
      assert.deepEqual([unreadCount, items[1].question.outcome, items[2].comment.text], [4, "YES", "Clouds"]);
      await trader.post("/v1/me/notifications/read", { through: items[1].id });
      await trader.post("/v1/me/notifications/read", { through: items[3].id });
      const later = await inbox(trader);
      assert.deepEqual([later.unreadCount, ...pluck(later.items, "read")], [1, false, true, true, true]);
    });

    test("every use of an admin's power is logged, and an admin's own business is not", async () => {
      const [creator, trader] = await crowd(server, "subject", 2);
      const market = await openMarket(creator);
      const indicators = market.questions.map((questionId) => ({ questionId, probability: 0.5, loading: 0.5 }));
      const other = await openMarket(creator, { indicators });
      await bet(trader, market, drag(0.5));
      const { records } = await trader.get(`${market.path}/position/records`);
      const account = `/v1/accounts/${trader.id}`;
      await admin.post(`${account}/grants`, { amount: 5 });
      await admin.patch(account, { suspended: true });
      await assert.rejects(bet(trader, market, drag(0.6)), { code: "accountSuspended" });
      await assert.rejects(trader.post(`${market.path}/comments`, { text: "Why?" }), { code: "accountSuspended" });
      await admin.patch(account, { suspended: false });
      await assert.rejects(admin.patch(`/v1/accounts/${admin.id}`, { suspended: true }), { code: "forbidden" });
      await resolve(admin, (await openMarket(admin)).questions[0], "YES");
      await resolve(creator, market.questions[0], "YES");
      await resolve(admin, market.questions[0], "NA");
      await admin.post(`/v1/questions/${market.questions[0]}/finalize`);
      await admin.post(`${market.path}/cancel`);
      await admin.post(`/v1/accounts/${(await server.signUp()).id}/password-resets`);

      const log = await newestActions(7);
      assert.deepEqual(pluck(log, "action"), ["grant", "suspend", "reinstate", "resolve", "finalize", "cancelMarket", "issueReset"]);
      assert.ok(log.every((entry) => entry.admin.id === admin.id));
      assert.deepEqual([log[0].account.id, log[0].amount, log[3].outcome, log[5].marketId], [trader.id, 5, "NA", market.id]);
      await eventually(async () => (await trader.get(market.path)).status === "settled");
      // An answer was final, so nothing is refunded, and the drag is paid at the N/A prices.
      const { state } = await trader.get(`${market.path}/position/records`);
      const { payout, paidIn } = await anonymous.post("/v1/calc/payout", { state, records });
      assertNear(await trader.balance(), 1005 + payout - paidIn, 1e-9);
      assert.deepEqual(pluck((await trader.get(other.path)).indicators, "status"), ["final", "open", "open", "open"]);
      assert.deepEqual(pluck((await admin.get("/v1/accounts?name=SUBJECT")).items, "name"), ["subject", "subject0", "subject1"]);
    });

    test("a new password ends the other sessions, and signing out everywhere ends them all", async () => {
      const person = await server.signUp("careful");
      const [here, there] = [await signIn("careful"), await signIn("careful")];
      const change = (currentPassword) => anonymous.post("/v1/me/password", { currentPassword, password: "another one" }, here);
      await assert.rejects(change("not the one"), { code: "wrongPassword" });
      await change(password);
      assert.deepEqual([await isSignedIn(here), await isSignedIn(there), await isSignedIn(await signIn("careful"))], [true, false, false]);
      const again = await signIn("careful", "another one");
      await anonymous.post("/v1/me/sign-out", {}, again);
      assert.deepEqual([await isSignedIn(here), await isSignedIn(again)], [false, false]);
      await person.post("/v1/me/sign-out", { keys: true });
      await assert.rejects(person.get("/v1/me"), { status: 401 });
    });

    test("a guest can set a password, and a platform's user cannot", async () => {
      const guest = cookieOf(await anonymous.request("POST", "/v1/guests", {}, page));
      await anonymous.post("/v1/me/password", { password }, guest);
      assert.ok(await isSignedIn(await signIn((await anonymous.get("/v1/me", guest)).name)));
      const [managed] = await crowd(server, "managed", 1);
      await assert.rejects(managed.post("/v1/me/password", { password }), { code: "wrongPassword" });
    });

    test("a reset link works once, for nothing else, and shuts out whoever had the account", async () => {
      const person = await server.signUp("forgetful");
      const thief = await signIn("forgetful");
      const { token } = await admin.post(`/v1/accounts/${person.id}/password-resets`);
      const reset = (given) => anonymous.post("/v1/password-resets", { token: given, password: "a fresh start" });
      await assert.rejects(new Client(server, { apiKey: token }).get("/v1/me"), { status: 401 });
      await assert.rejects(reset(person.apiKey), { code: "resetExpired" });
      assert.equal((await reset(token)).name, "forgetful");
      await assert.rejects(reset(token), { code: "resetExpired" });
      await assert.rejects(person.get("/v1/me"), { status: 401 });
      assert.deepEqual([await isSignedIn(thief), await isSignedIn(await signIn("forgetful", "a fresh start"))], [false, true]);
    });

    test("the records follow from the log", async () => {
      await assertVerified(server);
    });
  });
}
