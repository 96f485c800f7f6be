// Who may change an answer or a question's words, who is told, and what the answer pays.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { startPostgres } from "../support/postgres.js";
import {
  assertNear,
  assertVerified,
  bet,
  eventually,
  openMarket,
  resolve,
  startApi,
} from "./harness.js";
import { finish, organise } from "./tournament-support.js";

const postgres = await startPostgres();
const servers = {
  SQLite: await startApi({ admin: true, grace: 3600 }),
  PostgreSQL: await startApi({ admin: true, grace: 3600, db: postgres.url }),
};
after(async () => {
  for (const server of Object.values(servers)) await server.stop();
  await postgres.stop();
});

const LIQUIDITY = 50;
const inbox = async (who) => (await who.get("/v1/me/notifications")).items.reverse();
const answersTold = async (who) =>
  (await inbox(who)).map((one) => [one.kind, one.previousOutcome, one.outcome]);

for (const [database, server] of Object.entries(servers)) {
  const { admin } = server;
  const settled = ({ path }) =>
    eventually(async () => (await admin.get(path)).status === "settled");

  /** A market of one question, which a trader has moved from 50% to 80%. */
  async function tradedMarket() {
    const [creator, trader] = [await server.signUp(), await server.signUp()];
    const indicators = [{ title: "A?", probability: 0.5 }];
    const market = await openMarket(creator, { indicators, liquidity: LIQUIDITY });
    const [id] = market.questions;
    await bet(trader, market, { kind: "price", questionId: id, probability: 0.8 });
    return { creator, trader, market, id, path: `/v1/questions/${id}` };
  }

  describe(database, () => {
    test("an admin's correction is what is paid, and the creator is told", async () => {
      const { creator, trader, market, id, path } = await tradedMarket();
      await resolve(creator, id, "NO");
      await resolve(admin, id, "YES");
      const refused = { status: 403, code: "resolvedByAdmin" };
      await assert.rejects(resolve(creator, id, "NO"), refused);
      await assert.rejects(creator.post(`${path}/withdraw`), refused);
      await assert.rejects(creator.patch(path, { title: "NOT A?" }), refused);
      assert.equal((await resolve(creator, id, "YES")).resolvedByAdmin, true);
      assert.deepEqual(await answersTold(creator), [["ruling", "NO", "YES"]]);

      await admin.post(`${path}/finalize`);
      await settled(market);
      assertNear(await trader.balance(), 1000 + LIQUIDITY * Math.log(0.8 / 0.5), 1e-5);
    });

    test("an admin upholds an answer by repeating it, and hands it back by withdrawing it", async () => {
      const { creator, trader, id, path } = await tradedMarket();
      const { finalAt } = await resolve(creator, id, "NO");
      assert.equal((await resolve(admin, id, "NO")).finalAt, finalAt);
      await assert.rejects(resolve(creator, id, "YES"), { code: "resolvedByAdmin" });
      assert.equal((await inbox(trader)).length, 1);

      await admin.post(`${path}/withdraw`);
      const [logged] = (await admin.get("/v1/admin-log?limit=1")).items;
      assert.deepEqual([logged.action, logged.previousOutcome], ["withdraw", "NO"]);
      assert.deepEqual(await answersTold(creator), [
        ["ruling", "NO", "NO"],
        ["ruling", "NO", undefined],
      ]);
      assert.equal((await resolve(creator, id, "YES")).resolvedByAdmin, undefined);
    });

    test("a cancelled market settles as N/A when its answer is withdrawn", async () => {
      const { creator, trader, market, id, path } = await tradedMarket();
      const other = await openMarket(creator, {
        indicators: [{ questionId: id, probability: 0.5 }],
      });
      await resolve(creator, id, "NO");
      await admin.post(`${market.path}/cancel`);
      await creator.post(`${path}/withdraw`);
      assert.equal((await admin.get(market.path)).indicators[0].outcome, "NA");
      await settled(market);
      assertNear(await trader.balance(), 1000, 1e-5);
      assert.equal((await admin.get(other.path)).indicators[0].status, "closed");
    });

    test("a rewording is kept, marked and told, and bets keep the words they were made on", async () => {
      const { creator, trader, market, id, path } = await tradedMarket();
      const waiting = await server.signUp();
      await waiting.post(`${market.path}/orders`, {
        questionId: id,
        when: "below",
        threshold: 0.1,
        budget: 5,
      });
      await creator.patch(path, { title: "A?" });
      const postponed = await creator.patch(path, { closesAt: Date.now() + 86_400_000 });
      assert.equal(postponed.rewordedAt, undefined);
      await creator.patch(path, { title: "NOT A?" });
      const { rewordedAt } = await creator.patch(path, { criteria: "By the gazette." });
      await bet(trader, market, { kind: "price", questionId: id, probability: 0.2 });

      const { items: bets } = await trader.get(`${market.path}/bets`);
      assert.deepEqual(
        bets.map((one) => [one.questionTitle, one.reworded]),
        [
          ["NOT A?", undefined],
          ["A?", true],
        ],
      );
      const versions = await server.anonymous.all(`${path}/versions`);
      assert.deepEqual(
        versions.map(({ title, criteria }) => `${title} ${criteria}`),
        ["NOT A? By the gazette.", "NOT A? ", "A? ", "A? "],
      );
      assert.equal(versions[0].at, rewordedAt);
      assert.equal((await trader.get(market.path)).indicators[0].rewordedAt, rewordedAt);
      for (const holder of [trader, waiting]) {
        assert.deepEqual(
          (await inbox(holder)).map((one) => [one.kind, one.previousTitle, one.questionTitle]),
          [
            ["rewording", "A?", "NOT A?"],
            ["rewording", "NOT A?", "NOT A?"],
          ],
        );
      }
      const headers = { Authorization: `Key ${trader.apiKey}` };
      const sheet = await (await fetch(`${server.url}/v1/me/bets/export`, { headers })).text();
      assert.match(sheet, /"price","NOT A\?",.*\r\n.*"price","A\?",/);
    });

    test("a private question's versions are for its members", async () => {
      const organiser = await server.signUp();
      const cup = await organise(organiser);
      const { questions } = await openMarket(organiser, { tournamentId: cup.id });
      const path = `/v1/questions/${questions[0]}/versions`;
      assert.equal((await organiser.get(path)).items.length, 1);
      await assert.rejects(server.anonymous.get(path), { status: 404 });
    });

    test("each notification tells of its own answer, and a withdrawal is told too", async () => {
      const { creator, trader, id, path } = await tradedMarket();
      await resolve(creator, id, "NO");
      await resolve(creator, id, "YES");
      await server.admin.post(`${path}/withdraw`);
      await resolve(creator, id, "NA");
      assert.deepEqual(await answersTold(trader), [
        ["resolution", undefined, "NO"],
        ["resolution", "NO", "YES"],
        ["withdrawal", "YES", undefined],
        ["resolution", undefined, "NA"],
      ]);
    });

    test("dates in seconds, years or microseconds are refused", async () => {
      const creator = await server.signUp();
      const ask = (min, max) =>
        creator.post("/v1/questions", { title: "When?", answers: { kind: "date", min, max } });
      const [min, max] = [Date.UTC(2031, 6, 1), Date.UTC(2031, 6, 11)];
      const refusal = (field) => ({ status: 400, field, message: /milliseconds/ });
      await assert.rejects(ask(min / 1000, max / 1000), refusal("answers.min"));
      await assert.rejects(ask(2030, 2040), refusal("answers.min"));
      await assert.rejects(ask(0, max / 1000), refusal("answers.max"));
      const [ahead, century] = [await ask(min, max), await ask(Date.UTC(1950), Date.UTC(2050))];
      for (const { id } of [ahead, century]) {
        for (const outcome of [1940889600, 2031, 20310705, 1940889600000000]) {
          await assert.rejects(resolve(creator, id, outcome), refusal("outcome"));
        }
      }
      await assert.rejects(resolve(creator, ahead.id, Date.parse("0031-07-05")), /four digits/);
      const day = Date.UTC(1970, 0, 23);
      assert.equal((await resolve(creator, century.id, day)).outcome, day);
    });

    test("BELOW and ABOVE pay what a value in that tail pays", async () => {
      const answers = { kind: "numeric", min: 0, max: 100, bins: 10 };
      const range = (median) => ({ median, low: median - 30, high: median + 30 });
      const profit = async (outcome) => {
        const [creator, trader] = [await server.signUp(), await server.signUp()];
        const market = await openMarket(creator, {
          indicators: [{ title: "How many?", answers, range: range(50) }],
        });
        const [id] = market.questions;
        await bet(trader, market, { kind: "price", questionId: id, range: range(70) });
        assert.equal((await resolve(creator, id, outcome)).outcome, outcome);
        await admin.post(`/v1/questions/${id}/finalize`);
        await settled(market);
        return (await trader.balance()) - 1000;
      };
      const [above, below] = [await profit("ABOVE"), await profit("BELOW")];
      assert.ok(above > 0 && below < 0);
      assert.deepEqual([above, below], [await profit(9000), await profit(-1)]);
      for (const other of [undefined, { kind: "ordered", levels: ["a", "b", "c"] }]) {
        const { id } = await admin.post("/v1/questions", { title: "Which?", answers: other });
        await assert.rejects(resolve(admin, id, "ABOVE"), { status: 400, field: "outcome" });
      }
    });

    test("nobody is removed from the standings after the end", async () => {
      const [organiser, winner] = [await server.signUp(), await server.signUp()];
      const cup = await organise(organiser, {}, [winner]);
      const indicators = [{ title: "A?", probability: 0.5 }];
      const market = await openMarket(organiser, { tournamentId: cup.id, indicators });
      const [id] = market.questions;
      await bet(winner, market, { kind: "price", questionId: id, probability: 0.8 });
      await resolve(organiser, id, "YES");
      await admin.post(`/v1/questions/${id}/finalize`);
      const standings = await finish(organiser, cup);
      assert.equal(standings.length, 1);
      await assert.rejects(organiser.delete(`${cup.path}/members/${winner.id}`), {
        code: "tournamentNotRunning",
      });
      assert.deepEqual(
        (await organiser.get(`/v1/leaderboard?tournamentId=${cup.id}`)).items,
        standings,
      );
    });

    test("the records follow from the log", () => assertVerified(server));
  });
}
