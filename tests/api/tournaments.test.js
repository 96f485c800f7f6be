import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { startPostgres } from "../support/postgres.js";
import { assertNear, assertVerified, bet, crowd, drag, eventually, openMarket, resolve, settle, startApi } from "./harness.js";
import { DAY_MS, finish, organise } from "./tournament-support.js";

const postgres = await startPostgres();
const servers = {
  SQLite: await startApi({ admin: true }),
  PostgreSQL: await startApi({ admin: true, db: postgres.url }),
};
after(async () => {
  for (const server of Object.values(servers)) await server.stop();
  await postgres.stop();
});

// A lone question is LMSR, so a bet from p to q earns 100 ln(q / p) on the side that comes true.
const lone = { liquidity: 100, indicators: [{ title: "Rain", probability: 0.5 }] };
const price = (market, probability) => ({ kind: "price", questionId: market.questions[0], probability });
const ranking = (items) => items.map(({ account }) => account.id);

for (const [database, server] of Object.entries(servers)) {
  const [organiser, ann, bob, outsider] = await crowd(server, "person", 4);
  const me = async (member, cup) => (await member.get(cup.path)).me;
  async function start(terms, marketTerms = lone) {
    const cup = await organise(organiser, terms, [ann, bob]);
    return [cup, await openMarket(organiser, { tournamentId: cup.id, ...marketTerms })];
  }

  describe(database, () => {
    test("members stake equal bankrolls, the tournament deposits, and no credits move", async () => {
      const [cup, market] = await start({ bankroll: 200 });
      assertNear(market.deposit, 100 * Math.log(2), 1e-4);
      await ann.post("/v1/memberships", { invitation: cup.invitation });
      for (const member of [organiser, ann, bob]) assert.equal((await me(member, cup)).balance, 200);
      await assert.rejects(bet(ann, market, price(market, 0.99)), { code: "insufficientFunds" });
      await bet(ann, market, price(market, 0.8));
      await bet(bob, market, price(market, 0.6));
      await settle(organiser, market, ["YES"]);

      const standings = await finish(organiser, cup);
      assert.deepEqual(ranking(standings), [ann.id, bob.id]);
      assertNear(standings[0].value, 100 * Math.log(0.8 / 0.5), 1e-5);
      assertNear((await me(bob, cup)).balance, 200 + 100 * Math.log(0.6 / 0.8), 1e-5);
      assert.equal((await me(organiser, cup)).balance, 200);
      assert.equal((await ann.get(`/v1/leaderboard?tournamentId=${cup.id}&by=skill`)).items.length, 2);
      const ledger = await ann.all(`/v1/me/ledger?tournamentId=${cup.id}`);
      assert.deepEqual(ledger.map(({ reason }) => reason), ["payout", "stake", "grant"]);
      assert.equal((await ann.all(`/v1/me/bets?tournamentId=${cup.id}`)).length, 1);

      for (const member of [organiser, ann, bob]) assert.equal(await member.balance(), 1000);
      assert.deepEqual((await ann.get("/v1/leaderboard")).items, []);
      assert.equal((await ann.get(`/v1/accounts/${ann.id}/profile`)).profit.total, 0);
    });

    test("points take no deposit or stake, and a score can go below zero", async () => {
      const [cup, market] = await start({ mode: "points", cap: 150 });
      assert.equal(market.deposit, 0);
      assert.equal((await organiser.post(`${market.path}/liquidity`, { liquidity: 1, dryRun: true })).depositDue, 0);
      const placed = await bet(ann, market, price(market, 0.8));
      assert.equal(placed.stake, 0);
      assertNear(placed.worstLoss, 100 * Math.log(0.5 / 0.2), 1e-4);
      await bet(bob, market, price(market, 0.6));
      assert.equal((await ann.get(market.path)).pot, 0);
      await settle(organiser, market, ["NO"]);

      const standings = await finish(organiser, cup);
      assert.deepEqual(ranking(standings), [bob.id, ann.id]);
      assertNear(standings[0].value, 100 * Math.log(0.4 / 0.2), 1e-5);
      assertNear((await me(ann, cup)).score, 100 * Math.log(0.2 / 0.5), 1e-5);
      const [told] = (await ann.get("/v1/me/notifications")).items;
      assert.deepEqual([told.kind, told.amount], ["payout", (await me(ann, cup)).score]);
      assert.equal(await ann.balance(), 1000);
    });

    test("the cap is on a member's whole worst case in a market, orders included", async () => {
      const [, market] = await start({ mode: "points", cap: 100 });
      // Each of these alone risks up to 85, but together they never risk more than 52.
      for (let i = 0; i < 41; i++) await bet(ann, market, price(market, i % 2 ? 0.3 : 0.7));
      await bet(ann, market, price(market, 0.81));
      await assert.rejects(bet(ann, market, price(market, 0.82)), { code: "capExceeded" });
      const order = { questionId: market.questions[0], when: "below", threshold: 0.1, budget: 60 };
      await assert.rejects(ann.post(`${market.path}/orders`, order), { code: "capExceeded" });
      await bob.post(`${market.path}/orders`, order);
      await assert.rejects(bet(bob, market, price(market, 0.5)), { code: "capExceeded" });
      assert.equal((await ann.post(`${market.path}/sell`)).cash, 0);
      await ann.post(`${market.path}/orders`, order);
    });

    test("bets at once cannot pass the cap together", async () => {
      const [, market] = await start({ mode: "points", cap: 50 });
      const push = () => bet(ann, market, price(market, 0.99), { budget: 20 });
      const results = await Promise.allSettled(Array.from({ length: 8 }, push));
      assert.equal(results.filter(({ status }) => status === "fulfilled").length, 2);
    });

    test("a public tournament is seen by all, traded by members and run by its organiser", async () => {
      const [cup, market] = await start({ private: false });
      assert.equal((await server.anonymous.get(market.path)).tournament.id, cup.id);
      for (const reader of [server.anonymous, ann]) assert.equal((await reader.get(cup.path)).invitation, undefined);
      assert.deepEqual((await outsider.all(`/v1/markets?tournamentId=${cup.id}`)).map(({ id }) => id), [market.id]);
      await assert.rejects(bet(outsider, market, price(market, 0.6)), { code: "notMember" });
      await assert.rejects(openMarket(ann, { tournamentId: cup.id }), { code: "forbidden" });
    });

    test("bets wait for the start, and the end closes its markets but no outside question", async () => {
      const shared = await openMarket(outsider);
      const indicators = shared.questions.slice(0, 2).map((questionId) => ({ questionId, probability: 0.5, loading: 0.5 }));
      indicators.push({ title: "Our own", probability: 0.5, loading: 0.5 });
      const startsAt = Date.now() + DAY_MS / 2;
      const [cup, market] = await start({ startsAt }, { indicators });
      assert.equal(cup.status, "upcoming");
      await assert.rejects(bet(ann, market, drag(0.2)), { code: "tournamentNotRunning" });
      await assert.rejects(organiser.patch(cup.path, { endsAt: startsAt }), { field: "endsAt" });
      await organiser.patch(cup.path, { startsAt: 1 });
      await bet(ann, market, drag(0.2));
      await ann.post(`${market.path}/orders`, { when: "below", threshold: -2, budget: 5 });

      await eventually(() => organiser.patch(cup.path, { endsAt: Date.now() + 300 }).catch(() => false));
      await eventually(async () => (await ann.get(cup.path)).status === "ended");
      await assert.rejects(bet(ann, market, drag(0.4)), { code: "marketClosed" });
      assert.deepEqual((await ann.get(`${market.path}/orders`)).items, []);
      await assert.rejects(openMarket(organiser, { tournamentId: cup.id }), { code: "tournamentNotRunning" });
      await assert.rejects(outsider.post("/v1/memberships", { invitation: cup.invitation }), { code: "tournamentNotRunning" });
      const [due] = (await organiser.get("/v1/me/notifications")).items;
      assert.deepEqual([due.kind, due.question.title], ["due", "Our own"]);
      assert.ok((await outsider.get(shared.path)).indicators.every(({ status }) => status === "open"));
      for (const question of shared.questions.slice(0, 2)) await resolve(outsider, question, "YES");
      await settle(organiser, market, [undefined, undefined, "YES"]);
      assert.ok((await me(ann, cup)).score > 0);
    });

    test("a replaced link stops working, and a removed member is out for good", async () => {
      const [cup, market] = await start();
      await bet(ann, market, price(market, 0.6));
      await bet(bob, market, price(market, 0.7));
      const terms = { questionId: market.questions[0], when: "below", threshold: 0.1, budget: 5 };
      const order = () => bob.post(`${market.path}/orders`, terms, { "Idempotency-Key": "order" });
      await order();
      const { invitation } = await organiser.post(`${cup.path}/invitation`);
      await assert.rejects(outsider.post("/v1/memberships", { invitation: cup.invitation }), { code: "invitationRequired" });
      await assert.rejects(organiser.delete(`${cup.path}/members/${organiser.id}`), { code: "forbidden" });
      await organiser.delete(`${cup.path}/members/${bob.id}`);
      await assert.rejects(bob.get(market.path), { code: "notFound" });
      await assert.rejects(order(), { code: "notFound" });
      await assert.rejects(bob.post("/v1/memberships", { invitation }), { code: "notMember" });
      assert.deepEqual((await ann.get(`${market.path}/orders`)).items, []);
      await settle(organiser, market, ["YES"]);
      assert.deepEqual(ranking(await finish(organiser, cup)), [ann.id]);
      for (const path of ["positions", "orders", "notifications"]) {
        assert.ok((await bob.all(`/v1/me/${path}`)).every(({ marketId }) => marketId !== market.id));
      }
    });

    test("bad terms are refused by name", async () => {
      for (const [field, terms] of [
        ["title", { title: " " }],
        ["endsAt", { endsAt: Date.now() - 1 }],
        ["bankroll", { bankroll: 0 }],
        ["bankroll", { mode: "points", bankroll: 10 }],
        ["cap", { cap: 10 }],
        ["cap", { mode: "points", cap: 2e6 }],
      ]) {
        await assert.rejects(organise(organiser, terms), { code: "invalidField", field });
      }
    });

    test("all of it survives a restart and passes an audit", async () => {
      const [cup] = await start();
      const before = await ann.all("/v1/tournaments?limit=2");
      await server.restart("SIGKILL");
      assert.deepEqual(await ann.all("/v1/tournaments"), before);
      await outsider.post("/v1/memberships", { invitation: cup.invitation });
      await assertVerified(server);
    });
  });
}
