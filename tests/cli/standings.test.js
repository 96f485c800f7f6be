// Profiles, leaderboards and a settled market's scores.
import assert from "node:assert/strict";
import { test } from "node:test";

import { assertNear, eventually, micros, startServer } from "./support.js";

async function exchange(t) {
  const server = await startServer({ grant: 100_000 });
  t.after(() => server.stop());
  return { server, host: await server.signUp("host") };
}

const lone = (by, probability, more) =>
  by.post("/v1/markets", {
    title: "One",
    liquidity: 10,
    indicators: [{ probability, ...(more ?? { title: "Q" }) }],
  });
const say = (by, market, probability, at = 0) =>
  by.post(`/v1/markets/${market.id}/bets`, {
    move: { kind: "price", questionId: market.indicators[at].questionId, probability },
  });
const resolve = (by, market, outcome, at = 0) =>
  by.post(`/v1/questions/${market.indicators[at].questionId}/resolve`, { outcome });
const profile = (who) => who.get(`/v1/accounts/${who.id}/profile`);

// Markets are scored in turn, so a new one's score shows that the earlier ones are done.
async function scored(server, host) {
  const witness = await server.signUp();
  await eventually(async () => (await host.all("/v1/markets?status=closed")).length === 0);
  const market = await lone(host, 0.5);
  await say(witness, market, 0.4);
  await resolve(host, market, "YES");
  await eventually(async () => (await profile(witness)).profit.ranked < 0);
}

test("skill goes to real forecasts: not to sure things, copying or round trips", async (t) => {
  const { server, host } = await exchange(t);
  const [sharp, sure, copier, churner] = await Promise.all(
    ["sharp", "sure", "copier", "churner"].map((name) => server.signUp(name)),
  );
  for (const yes of [true, false, true, false, true, false]) {
    const open = await lone(host, 0.5);
    await say(churner, open, yes ? 0.1 : 0.9);
    await say(churner, open, 0.5);
    await say(sharp, open, yes ? 0.8 : 0.2);
    await say(copier, open, yes ? 0.81 : 0.19);
    await resolve(host, open, yes ? "YES" : "NO");
    const known = await lone(host, yes ? 0.98 : 0.02);
    await say(sure, known, yes ? 0.99 : 0.01);
    await resolve(host, known, yes ? "YES" : "NO");
  }
  await scored(server, host);

  const board = await server.anonymous.get("/v1/leaderboard?by=skill");
  assert.deepEqual(
    board.items.map(({ rank, account }) => [rank, account.name]),
    [
      [1, "sharp"],
      [2, "copier"],
      [3, "sure"],
    ],
  );
  [0.25 - 0.04, 0.04 - 0.19 ** 2, 0.02 ** 2 - 0.01 ** 2].forEach((skill, at) =>
    assertNear(board.items[at].value, skill, 1e-9),
  );
  assert.deepEqual([board.minResolved, board.belowMinimumCount], [5, 1]);
  assert.ok(board.counted.length > 0);
  assert.equal(
    (await server.anonymous.get("/v1/leaderboard?by=skill&minResolved=7")).items.length,
    0,
  );

  const { profit, skill } = await profile(sharp);
  assertNear(profit.total, 60 * Math.log(0.8 / 0.5), 2e-5);
  assert.equal(micros(profit.total), micros(await sharp.balance()) - 100_000e6);
  assert.deepEqual(
    skill.reliability.map(({ count, frequency }) => [count, frequency]),
    [
      [3, 0],
      [3, 1],
    ],
  );
  const [richest] = (await server.anonymous.get("/v1/leaderboard")).items;
  assert.deepEqual(
    [richest.account.name, richest.value, richest.resolved],
    ["sharp", profit.total, 6],
  );

  await server.restart("SIGKILL");
  assert.deepEqual(await server.anonymous.get("/v1/leaderboard?by=skill"), board);
});

test("wins from one's own subsidy or one's own resolutions do not count, but such losses do", async (t) => {
  const { server, host } = await exchange(t);
  const [funder, judge] = [await server.signUp("funder"), await server.signUp("judge")];
  const funded = await lone(funder, 0.5);
  await say(funder, funded, 0.99);
  await resolve(funder, funded, "YES");
  for (const outcome of ["YES", "NO"]) {
    const own = await lone(judge, 0.5);
    await say(judge, await lone(host, 0.5, { questionId: own.indicators[0].questionId }), 0.9);
    await resolve(judge, own, outcome);
  }
  await scored(server, host);

  const funderProfile = await profile(funder);
  assert.deepEqual(
    [funderProfile.profit, funderProfile.skill],
    [{ total: 0, settled: 0, lockedIn: 0, ranked: 0 }, undefined],
  );
  const { profit, skill } = await profile(judge);
  assertNear(profit.total, 10 * Math.log(1.8 * 0.2), 1e-5);
  assertNear(profit.ranked, 10 * Math.log(0.2), 1e-5);
  assert.equal(skill, undefined);
});

test("a shared question counts once, a cancelled one not at all, and locked-in profit shows", async (t) => {
  const { server, host } = await exchange(t);
  const [trader, follower] = [await server.signUp(), await server.signUp()];
  const first = await lone(host, 0.5);
  const second = await lone(host, 0.5, { questionId: first.indicators[0].questionId });
  const [cancelled, running] = [await lone(host, 0.5), await lone(host, 0.5)];
  for (const [market, price] of [
    [first, 0.6],
    [second, 0.7],
    [cancelled, 0.9],
    [running, 0.6],
  ])
    await say(trader, market, price);
  await say(follower, running, 0.8);
  const [{ probability: left }] = (await trader.post(`/v1/markets/${running.id}/sell`)).indicators;
  await resolve(host, first, "YES");
  await resolve(host, cancelled, "NA");
  await scored(server, host);

  const { profit, skill } = await profile(trader);
  assert.equal(skill.questions, 1);
  assertNear(skill.brier, 0.09, 1e-9);
  const [ifYes, ifNo] = [(0.6 / 0.5) * (left / 0.8), (0.4 / 0.5) * ((1 - left) / 0.2)];
  assert.ok(profit.lockedIn > 0.5);
  assertNear(profit.lockedIn, 10 * Math.log(Math.min(ifYes, ifNo)), 1e-5);
  assertNear(profit.total, profit.lockedIn + 10 * Math.log(1.2 * 1.4), 1e-5);
});

test("a running market counts as its questions resolve, and is scored once settled", async (t) => {
  const { server, host } = await exchange(t);
  const trader = await server.signUp();
  const indicators = ["A", "B", "C"].map((title) => ({ title, probability: 0.5, loading: 0.8 }));
  const market = await host.post("/v1/markets", { title: "Three", liquidity: 10, indicators });
  const scores = () => host.get(`/v1/markets/${market.id}/scores`);
  await say(trader, market, 0.7);
  await resolve(host, market, "YES");
  await eventually(async () => (await profile(trader)).skill?.questions === 1);
  await assert.rejects(scores(), { code: "notSettled" });

  await say(trader, market, 0.9, 1);
  for (const at of [1, 2]) await resolve(host, market, "YES", at);
  await eventually(async () => (await profile(trader)).skill.questions === 2);
  assertNear((await profile(trader)).skill.brier, (0.09 + 0.01) / 2, 1e-9);

  const { opening, closing, points } = await scores();
  // Sheppard's orthant probability, at a correlation of 0.8².
  const allYes = 1 / 8 + (3 * Math.asin(0.64)) / (4 * Math.PI);
  assertNear(opening.logScore, Math.log(allYes), 1e-9);
  assertNear(opening.logBayesFactor, Math.log(8 * allYes), 1e-9);
  assert.equal(closing.version, 2);
  assertNear(closing.brier, (0.09 + 0.25 + 0.25) / 3, 1e-9);
  assert.deepEqual([points[0].questions, points.at(-1).questions], [3, 0]);
  assertNear(points.find(({ questions }) => questions === 1).logBayesFactor, 0, 1e-9);
});
