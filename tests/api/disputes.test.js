// Who may dispute an answer and rule on it, who hears of it, and what it does to the standings.
import assert from "node:assert/strict";
import { test } from "node:test";

import { onBothDatabases } from "./both-databases.js";
import {
  assertNear,
  assertVerified,
  bet,
  buy,
  crowd,
  drag,
  eventually,
  openMarket,
  password,
  resolve,
  sell,
  sharesFor,
} from "./harness.js";
import { organise } from "./tournament-support.js";

const [GRACE_MS, HOLD_MS] = [3_600_000, 7_200_000];

const dispute = (who, id, reason = "It held") => who.post(`/v1/questions/${id}/disputes`, { reason });
const uphold = (who, id) => who.post(`/v1/questions/${id}/uphold`);
const mayDispute = async (who, id) => (await who.get(`/v1/questions/${id}/disputes`)).mayDispute;
const told = async (who, kind, id) =>
  (await who.all("/v1/me/notifications")).filter((one) => one.kind === kind && one.question?.id === id);
const rain = [{ title: "Rain?", probability: 0.5 }];

await onBothDatabases(
  { grace: GRACE_MS / 1000, flags: ["--dispute-hold", HOLD_MS / 1000, "--text-quota", 0.01] },
  (server) => {
    const { admin, anonymous } = server;
    const awaitsRuling = async (id) =>
      (await admin.all("/v1/questions?disputed=true")).some((one) => one.id === id);

    test("only holders dispute, once each, and only a provisional answer", async () => {
      const [creator, holder, dragger, seller, bystander] = await crowd(server, "holder", 5);
      const market = await openMarket(creator);
      const [id] = market.questions;
      for (const who of [holder, seller]) await bet(who, market, buy(market, 0, "YES", 2));
      await sell(seller, market, {});
      await bet(dragger, market, drag(0.5));
      await bet(bystander, market, buy(market, 1, "YES", 2));
      await assert.rejects(dispute(holder, id), { code: "notResolved" });
      const { finalAt } = await resolve(creator, id, "NO");

      for (const who of [creator, seller, bystander, admin]) {
        assert.equal(await mayDispute(who, id), false);
        await assert.rejects(dispute(who, id), { code: "notHolder" });
      }
      for (const reason of [" \n", "x".repeat(2001), "a\u0000b", 7])
        await assert.rejects(dispute(holder, id, reason), { field: "reason" });
      assert.equal(await awaitsRuling(id), false);
      assert.equal(await mayDispute(holder, id), true);
      const { edition } = await anonymous.get(market.path);

      const twice = await Promise.allSettled([dispute(holder, id), dispute(holder, id)]);
      assert.deepEqual(twice.map(({ reason }) => reason?.code).sort(), [
        "alreadyDisputed",
        undefined,
      ]);
      assert.equal(await mayDispute(holder, id), false);
      const held = await dispute(dragger, id, "<b>See</b> the news");
      assert.deepEqual(
        [held.status, held.dispute, held.finalAt],
        ["provisional", { count: 2, organiserMayRule: false }, finalAt + HOLD_MS],
      );
      const shown = await anonymous.get(market.path);
      assert.equal(shown.indicators[0].dispute.count, 2);
      assert.notEqual(shown.edition, edition);
      const listed = await anonymous.all(`/v1/questions/${id}/disputes?limit=1`);
      assert.deepEqual(
        listed.map(({ account, reason, outcome }) => [account.id, reason, outcome]),
        [
          [dragger.id, "<b>See</b> the news", "NO"],
          [holder.id, "It held", "NO"],
        ],
      );
      for (const who of [creator, admin])
        assert.deepEqual(
          (await told(who, "dispute", id)).map((one) => one.dispute),
          listed,
        );
      for (const who of [holder, bystander]) assert.deepEqual(await told(who, "dispute", id), []);
      assert.equal(await awaitsRuling(id), true);

      await admin.post(`/v1/questions/${id}/finalize`);
      assert.equal((await told(holder, "upheld", id)).length, 1);
      assert.equal(await awaitsRuling(id), false);
      await assert.rejects(dispute(holder, id), { code: "questionFinal" });
    });

    test("an account that has used up its text can still dispute briefly", async () => {
      const [creator, holder] = await crowd(server, "wordy", 2);
      const market = await openMarket(creator);
      const [id] = market.questions;
      await bet(holder, market, drag(0.5));
      for (let times = 0; times < 2; times++)
        await holder.post(`${market.path}/comments`, { text: "x".repeat(5000) });
      await resolve(creator, id, "NO");
      await assert.rejects(dispute(holder, id, "x".repeat(201)), {
        code: "textQuotaExceeded",
        message: /shorten the reason to 200 bytes/,
      });
      await dispute(holder, id, "x".repeat(200));
      assert.equal(await awaitsRuling(id), true);
    });

    test("a suspended account disputes nothing, and its earlier reason is hidden", async () => {
      const [creator, troll] = await crowd(server, "abuse", 2);
      const market = await openMarket(creator);
      const [id, next] = market.questions;
      await bet(troll, market, drag(0.5));
      for (const each of [id, next]) await resolve(creator, each, "NO");
      await dispute(troll, id, "An insult");
      const reasons = async () => [
        ...(await anonymous.all(`/v1/questions/${id}/disputes`)).map(({ reason }) => reason),
        ...(await told(creator, "dispute", id)).map((one) => one.dispute.reason),
      ];
      await admin.patch(`/v1/accounts/${troll.id}`, { suspended: true });
      assert.deepEqual(await reasons(), [undefined, undefined]);
      assert.equal(await awaitsRuling(id), true);
      await assert.rejects(dispute(troll, next), { code: "accountSuspended" });
      await admin.patch(`/v1/accounts/${troll.id}`, { suspended: false });
      assert.deepEqual(await reasons(), ["An insult", "An insult"]);
    });

    test("an answer is disputed and ruled on after its resolver has left", async () => {
      const [creator, holder] = [await server.signUp(), await server.signUp()];
      const market = await openMarket(creator, { indicators: rain });
      const [id] = market.questions;
      await bet(holder, market, buy(market, 0, "YES", 2));
      await resolve(creator, id, "NO");
      await creator.post("/v1/me/delete", { currentPassword: password });
      await dispute(holder, id);
      await holder.post("/v1/me/delete", { currentPassword: password });
      assert.equal((await told(admin, "dispute", id))[0].dispute.account.name, "Deleted account");
      assert.equal((await uphold(admin, id)).dispute, undefined);
    });

    test("only an admin lifts a hold, and a corrected answer can be disputed anew", async () => {
      const [creator, ann, bob] = await crowd(server, "ruled", 3);
      const market = await openMarket(creator, { indicators: rain });
      const [id] = market.questions;
      for (const who of [ann, bob]) await bet(who, market, buy(market, 0, "YES", 2));
      await resolve(creator, id, "NA");
      await assert.rejects(uphold(admin, id), { code: "notDisputed" });
      await dispute(ann, id);
      for (const who of [creator, ann])
        await assert.rejects(uphold(who, id), { code: "forbidden" });
      assert.ok((await resolve(creator, id, "NA")).dispute, "giving the answer again is no ruling");

      const corrected = await resolve(creator, id, "NO");
      assert.deepEqual(
        [corrected.dispute, corrected.finalAt],
        [undefined, corrected.resolvedAt + GRACE_MS],
      );
      await dispute(ann, id);
      const upheld = await uphold(admin, id);
      assert.deepEqual(
        [upheld.dispute, upheld.finalAt, upheld.resolvedByAdmin],
        [undefined, corrected.finalAt, true],
      );
      for (const who of [ann, creator]) {
        assert.deepEqual(
          (await told(who, "upheld", id)).map(({ judge, outcome }) => [judge.name, outcome]),
          [["admin", "NO"]],
        );
      }
      const [logged] = (await admin.get("/v1/admin-log?limit=1")).items;
      assert.deepEqual([logged.action, logged.question.id, logged.outcome], ["uphold", id, "NO"]);

      await assert.rejects(dispute(ann, id), { code: "alreadyDisputed" });
      assert.equal((await dispute(bob, id)).finalAt, corrected.finalAt + HOLD_MS);
      assert.equal(
        (await told(admin, "dispute", id)).length,
        3,
        "an admin who is the resolver is told once",
      );
      assert.equal((await resolve(admin, id, "NO")).dispute, undefined);
    });

    test("an organiser rules within their tournament, and not where others' credits are at stake", async () => {
      const [organiser, member, outsider] = await crowd(server, "cup", 3);
      const cup = await organise(organiser, { private: false }, [member]);
      const market = await openMarket(organiser, { tournamentId: cup.id });
      const [inside, shared, overruled] = market.questions;
      await openMarket(outsider, { indicators: [{ questionId: shared, probability: 0.5 }] });
      await bet(member, market, drag(0.5));
      for (const id of [inside, shared]) await resolve(organiser, id, "NO");
      await resolve(admin, overruled, "NO");
      for (const id of [inside, shared, overruled])
        assert.equal((await dispute(member, id)).dispute.organiserMayRule, id === inside);

      for (const id of [shared, overruled])
        await assert.rejects(uphold(organiser, id), { code: "forbidden" });
      for (const who of [member, outsider])
        await assert.rejects(uphold(who, inside), { code: "forbidden" });
      const upheld = await uphold(organiser, inside);
      assert.deepEqual([upheld.dispute, upheld.resolvedByAdmin], [undefined, undefined]);
      assert.equal((await told(member, "upheld", inside))[0].judge.id, organiser.id);
    });

    test("a private question's disputes stay within its tournament", async () => {
      const [organiser, member, outsider] = await crowd(server, "quiet", 3);
      const cup = await organise(organiser, {}, [member]);
      const market = await openMarket(organiser, { tournamentId: cup.id, indicators: rain });
      const [id] = market.questions;
      await bet(member, market, buy(market, 0, "YES", 2));
      await resolve(organiser, id, "NO");
      await dispute(member, id);
      assert.equal(await awaitsRuling(id), true);
      assert.ok((await outsider.all("/v1/questions?disputed=true")).every((one) => one.id !== id));
      for (const act of [mayDispute, dispute, uphold])
        await assert.rejects(act(outsider, id), { code: "notFound" });
    });

    test("the standings say whose wins they leave out, and why", async () => {
      const [organiser, author, plain] = await crowd(server, "scorer", 3);
      const cup = await organise(organiser, {}, [author, admin, plain]);
      const { id: questionId } = await author.post("/v1/questions", { title: "Rain?" });
      const amounts = [8, 4, 2];
      for (const [place, who] of [author, admin, plain].entries()) {
        const market = await openMarket(organiser, {
          tournamentId: cup.id,
          indicators: [{ questionId, probability: 0.5 }],
        });
        await bet(who, market, buy(market, 0, "YES", amounts[place]));
      }
      await resolve(author, questionId, "NO");
      assert.equal((await resolve(admin, questionId, "YES")).resolverId, admin.id);
      await admin.post(`/v1/questions/${questionId}/finalize`);
      await organiser.post(`${cup.path}/end`);
      await eventually(async () => (await organiser.get(cup.path)).status === "finished");

      const { items, uncounted } = await plain.get(`/v1/leaderboard?tournamentId=${cup.id}`);
      assert.deepEqual(
        items.map(({ account }) => account.id),
        [plain.id],
      );
      assert.deepEqual(
        uncounted.map(({ account, reason, questionTitle }) => [account.id, reason, questionTitle]),
        [
          [author.id, "wrote", "Rain?"],
          [admin.id, "resolved", "Rain?"],
        ],
      );
      for (const [place, { profit }] of uncounted.entries())
        assertNear(profit, sharesFor(amounts[place], 0.5) - amounts[place], 1e-4);
    });

    test("the log gives the stored records", () => assertVerified(server));
  },
);
