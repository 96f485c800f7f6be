// Profiles, leaderboards and a settled market's scores.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";

import { assertNear, eventually, micros, scratchFile, startServer } from "./support.js";

async function exchange(t) {
  const server = await startServer({ grant: 100_000, admin: true });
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
const buy = (by, market, answer, amount, at = 0) =>
  by.post(`/v1/markets/${market.id}/bets`, {
    move: { kind: "buy", questionId: market.indicators[at].questionId, answer, amount },
  });
const linked = (by, probabilities, liquidity = 10) =>
  by.post("/v1/markets", {
    title: "Linked",
    liquidity,
    indicators: probabilities.map((probability, at) => ({
      title: `Q${at}`,
      probability,
      loading: 0.8,
    })),
  });
const drag = (by, market, mean, sd) =>
  by.post(`/v1/markets/${market.id}/bets`, { move: { kind: "latent", mean, sd } });
// Hanson's rule at liquidity 10: the shares that `amount` buys at this price, and what they sell for.
const sharesFor = (amount, price) => 10 * Math.log(1 + Math.expm1(amount / 10) / price);
const saleOf = (shares, price) => -10 * Math.log(1 + price * Math.expm1(-shares / 10));
const priceAfter = (shares, price) => 1 / (1 + ((1 - price) / price) * Math.exp(-shares / 10));

// Changed markets are valued in order of id, so a new one's value shows that the others are done.
async function valued(server, host) {
  const [witness, other] = [await server.signUp(), await server.signUp()];
  const market = await lone(host, 0.5);
  await buy(witness, market, "YES", 1);
  await buy(other, market, "YES", 5);
  await eventually(async () => (await profile(witness)).profit.ranked > 0.01);
}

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
      [4, "churner"],
    ],
  );
  [0.8 / 0.5, 0.81 / 0.8, 0.99 / 0.98, 1].forEach((ratio, at) =>
    assertNear(board.items[at].value, Math.log(ratio), 1e-6),
  );
  assertNear(board.items[0].skill.skillBrier, 0.25 - 0.04, 1e-9);
  assertNear(board.items[1].skill.edge, 0.04 - 0.19 ** 2, 1e-9);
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
    [{ total: 0, settled: 0, running: 0, lockedIn: 0, ranked: 0 }, undefined],
  );
  const { profit, skill } = await profile(judge);
  assertNear(profit.total, 10 * Math.log(1.8 * 0.2), 1e-5);
  assertNear(profit.ranked, 10 * Math.log(0.2), 1e-5);
  assertNear(skill.skill, Math.log(0.2), 1e-6);
  assert.deepEqual([skill.resolved, skill.questions], [1, 0]);
});

test("a shared question counts once, one that ended N/A not at all, and locked-in profit shows", async (t) => {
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
  await valued(server, host);

  const { profit, skill } = await profile(trader);
  assert.deepEqual([skill.resolved, skill.questions], [1, 1]);
  assertNear(skill.skill, Math.log(1.2 * 1.4) / 2, 1e-6);
  assertNear(skill.brier, 0.09, 1e-9);
  const [ifYes, ifNo] = [(0.6 / 0.5) * (left / 0.8), (0.4 / 0.5) * ((1 - left) / 0.2)];
  assert.ok(profit.lockedIn > 0.5);
  assertNear(profit.lockedIn, 10 * Math.log(Math.min(ifYes, ifNo)), 1e-5);
  assertNear(profit.running, profit.lockedIn, 1e-5);
  const { settlementPrice: mean } = (await host.get(`/v1/markets/${cancelled.id}`)).indicators[0];
  const onCancelled = mean[0] * Math.log(0.1 / 0.5) + mean[1] * Math.log(0.9 / 0.5);
  assertNear(profit.total, profit.running + 10 * (Math.log(1.2 * 1.4) + onCancelled), 1e-5);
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

test("a right call from 80% to 40% scores above 0, by a move, by shares or at a percentage", async (t) => {
  const { server, host } = await exchange(t);
  const [mover, buyer, hedger] = await Promise.all([1, 2, 3].map(() => server.signUp()));
  const markets = [await lone(host, 0.8), await lone(host, 0.8), await lone(host, 0.8)];
  await say(mover, markets[0], 0.4);
  await buy(buyer, markets[1], "NO", 6.931472);
  await buy(hedger, markets[2], "NO", 6.931472);
  await resolve(host, markets[0], "NO");
  await resolve(host, markets[1], "NO");
  await resolve(host, markets[2], { probability: 0.25 });
  await scored(server, host);

  for (const who of [mover, buyer]) {
    const { skill } = await profile(who);
    assertNear(skill.skill, Math.log(0.6 / 0.2), 1e-6);
    assertNear(skill.skillBrier, -0.16, 1e-6);
  }
  const { skill } = await profile(hedger);
  assertNear(skill.skill, 0.75 * Math.log(0.6 / 0.2) + 0.25 * Math.log(0.4 / 0.8), 1e-6);
  assert.deepEqual([skill.resolved, skill.questions, skill.brier], [1, 0, undefined]);
});

test("upsetting the prices with a sure question's answer, then correcting them, gains no skill", async (t) => {
  const { server, host } = await exchange(t);
  const [trickster, honest] = [await server.signUp("trickster"), await server.signUp("honest")];
  const market = await linked(host, [0.99, ...Array(20).fill(0.5)], 0.25);
  await say(trickster, market, 0.000001);
  await resolve(host, market, "YES");
  await eventually(async () => (await profile(trickster)).skill?.skill < 0);
  await drag(trickster, market, 0, 1);
  await say(honest, market, 0.6, 1);
  for (let at = 1; at <= 20; at++) await resolve(host, market, at % 2 ? "YES" : "NO", at);
  await scored(server, host);

  const { items } = await server.anonymous.get("/v1/leaderboard?by=skill");
  assert.deepEqual(
    items.map(({ account }) => account.name),
    ["honest", "trickster"],
  );
  const lost = 100_000 - (await trickster.balance());
  assert.ok(lost > 0);
  assertNear(items[1].value, -lost / 0.25 / 21, 1e-6);
  assert.ok(items[1].skill.edge > 0.1, "price by price, it looks like foresight");
  assert.equal(items[0].resolved, 20, "the question that had closed before is not theirs");
});

test("profit counts positions at what they would sell for, which no push of one's own inflates", async (t) => {
  const { server, host } = await exchange(t);
  const [early, late, pusher, dragger, follower, closer] = await Promise.all(
    ["early", "late", "pusher", "dragger", "follower", "closer"].map((name) => server.signUp(name)),
  );
  const shared = await lone(host, 0.5);
  await buy(early, shared, "YES", 5);
  await buy(late, shared, "YES", 10);
  await buy(host, await lone(host, 0.5), "YES", 50);

  const pushed = await linked(host, [0.3, 0.5, 0.7]);
  await buy(pusher, pushed, "YES", 20);
  await buy(pusher, pushed, "YES", 20, 1);
  await say(pusher, pushed, 0.99, 2);
  await drag(pusher, pushed, 2.5, 0.5);

  const closed = await linked(host, [0.3, 0.5, 0.7]);
  await buy(closer, closed, "YES", 20);
  await drag(closer, closed, 2, 0.8);
  for (const { questionId } of closed.indicators)
    await host.post(`/v1/questions/${questionId}/close`);

  const dragged = await linked(host, [0.3, 0.5, 0.7]);
  await drag(dragger, dragged, 0.5, 1);
  await buy(follower, dragged, "YES", 20);
  await valued(server, host);

  const earlyShares = sharesFor(5, 0.5);
  const price = priceAfter(earlyShares + sharesFor(10, priceAfter(earlyShares, 0.5)), 0.5);
  const { items, minResolved } = await server.anonymous.get("/v1/leaderboard");
  const ranked = Object.fromEntries(items.map(({ account, value }) => [account.name, value]));
  assert.equal(minResolved, 0);
  assertNear(ranked.early, saleOf(earlyShares, price) - 5, 1e-5);
  for (const name of ["late", "pusher", "closer", "follower"]) assertNear(ranked[name], 0, 1e-4);
  assert.equal(ranked.host, undefined);
  assert.equal((await profile(host)).profit.total, 0);

  await dragger.post(`/v1/markets/${dragged.id}/sell`);
  assert.ok(ranked.dragger > 0.5);
  assertNear(ranked.dragger, (await dragger.balance()) - 100_000, 1e-5);
  const { profit } = await profile(early);
  assert.deepEqual(profit, {
    total: ranked.early,
    settled: 0,
    running: ranked.early,
    lockedIn: 0,
    ranked: ranked.early,
  });
});

test("orders matched with each other count toward profit but not skill, and a refund toward neither", async (t) => {
  const { server, host } = await exchange(t);
  const [yes, no, refunded] = await Promise.all([1, 2, 3].map(() => server.signUp()));
  const market = await lone(host, 0.5);
  const order = { questionId: market.indicators[0].questionId, threshold: 0.5, budget: 500 };
  await yes.post(`/v1/markets/${market.id}/orders`, { ...order, when: "below" });
  await no.post(`/v1/markets/${market.id}/orders`, { ...order, when: "above" });
  await eventually(async () => (await host.get(`/v1/markets/${market.id}`)).betCount === 2);
  await say(yes, market, 0.6);
  await resolve(host, market, "YES");

  const cancelled = await lone(host, 0.5);
  await buy(refunded, cancelled, "YES", 5);
  await buy(no, cancelled, "YES", 5);
  await valued(server, host);
  assert.ok((await profile(refunded)).profit.ranked > 0.5);
  await server.admin.post(`/v1/markets/${cancelled.id}/cancel`);
  await scored(server, host);

  const [winner, loser, other] = await Promise.all([yes, no, refunded].map(profile));
  assertNear(winner.profit.ranked, 500 + 10 * Math.log(1.2), 1e-5);
  assertNear(winner.skill.skill, Math.log(1.2), 1e-6);
  assert.deepEqual([loser.profit.ranked, loser.skill.skill], [-500, 0]);
  assert.deepEqual([other.profit.ranked, other.skill], [0, undefined]);
});

test("a tournament's points count from the first bet, and its skill from the first answer", async (t) => {
  const { server, host } = await exchange(t);
  const [early, late] = [await server.signUp(), await server.signUp()];
  const cup = await host.post("/v1/tournaments", {
    title: "Cup",
    endsAt: Date.now() + 3_600_000,
    mode: "points",
  });
  for (const member of [early, late])
    await member.post("/v1/memberships", { invitation: cup.invitation });
  const market = await host.post("/v1/markets", {
    tournamentId: cup.id,
    title: "One",
    liquidity: 10,
    indicators: [{ title: "Q", probability: 0.5 }],
  });
  await buy(early, market, "YES", 5);
  await say(late, market, 0.9);
  const board = async (by) =>
    (await host.get(`/v1/leaderboard?tournamentId=${cup.id}&by=${by}`)).items;
  const shares = sharesFor(5, 0.5);
  await eventually(async () => (await board("profit"))[0]?.value > 0.01);
  const [first] = await board("profit");
  assertNear(first.value, saleOf(shares, 0.9) - 5, 1e-5);
  assert.equal((await early.get(`/v1/tournaments/${cup.id}`)).me.score, first.value);
  assert.deepEqual(await board("skill"), []);

  await resolve(host, market, "YES");
  await eventually(async () => (await board("skill")).length === 2);
  const [best, next] = await board("skill");
  assertNear(best.value, Math.log(priceAfter(shares, 0.5) / 0.5), 1e-6);
  assertNear(next.value, Math.log(0.9 / priceAfter(shares, 0.5)), 1e-6);
});

test("a market's score takes in its shares, and sums over a question that is settled at a price", async (t) => {
  const { server, host } = await exchange(t);
  const trader = await server.signUp();
  const market = await linked(host, [0.5, 0.5, 0.5]);
  await buy(trader, market, "YES", 5);
  await buy(trader, market, "NO", 8, 1);
  const { indicators } = await host.get(`/v1/markets/${market.id}`);
  await resolve(host, market, "YES");
  const given = (await host.get(`/v1/markets/${market.id}`)).indicators;
  await resolve(host, market, "NA", 1);
  await resolve(host, market, "YES", 2);
  await scored(server, host);

  const { closing } = await host.get(`/v1/markets/${market.id}/scores`);
  assert.equal(closing.questions, 2);
  assertNear(closing.logScore, Math.log(indicators[0].probability * given[2].probability), 1e-9);
});

test("the scores of release 0.1 are worked out anew from its log", async (t) => {
  const stored = readFileSync(new URL("../durability/release-0.1.db.gz", import.meta.url));
  const server = await startServer({
    db: scratchFile("lavex.db", gunzipSync(stored)),
    admin: true,
  });
  t.after(() => server.stop());
  const host = await server.signUp("host");
  const board = async () => (await host.get("/v1/leaderboard?by=skill&minResolved=1")).items;
  await valued(server, host);
  // As release 0.1 showed them.
  const brierAndEdge = {
    early: [0.3621683485228783, -0.01852310493810979],
    late: [0.5175103839598718, -0.09538727902176206],
  };
  const items = await board();
  assert.equal(items.length, 2);
  for (const { account, skill } of items) {
    assertNear(skill.brier, brierAndEdge[account.name][0], 1e-9);
    assertNear(skill.edge, brierAndEdge[account.name][1], 1e-9);
  }

  const { markets } = JSON.parse(
    readFileSync(new URL("../durability/release-0.1.json", import.meta.url)),
  );
  for (const { id, outcomes } of markets) {
    const path = `/v1/markets/${id}`;
    for (const [at, { questionId, status }] of (await host.get(path)).indicators.entries()) {
      if (status === "final") continue;
      await server.admin.post(`/v1/questions/${questionId}/resolve`, { outcome: outcomes[at] });
    }
    await eventually(async () => (await host.get(path)).status === "settled");
  }
  await scored(server, host);
  for (const { account } of items) {
    const { settled, ranked } = (await host.get(`/v1/accounts/${account.id}/profile`)).profit;
    assert.ok(Math.abs(settled) > 1);
    assert.equal(ranked, settled);
  }
});

test("a move keeps its worth when its question closes, and a provisional answer counts as given", async (t) => {
  const server = await startServer({ grace: 3600 });
  t.after(() => server.stop());
  const [host, waiting, answered, other] = await Promise.all(
    [1, 2, 3, 4].map(() => server.signUp()),
  );
  const markets = [await lone(host, 0.5), await lone(host, 0.5)];
  await say(waiting, markets[0], 0.6);
  await say(other, markets[0], 0.9);
  await host.post(`/v1/questions/${markets[0].indicators[0].questionId}/close`);
  await say(answered, markets[1], 0.6);
  assert.equal((await resolve(host, markets[1], "YES")).status, "provisional");
  await valued(server, host);

  assertNear((await profile(waiting)).profit.ranked, -10 * Math.log(0.9 / 1.2 + 0.1 / 0.8), 1e-5);
  assertNear((await profile(other)).profit.ranked, 0, 1e-5);
  const { profit, skill } = await profile(answered);
  assertNear(profit.ranked, 10 * Math.log(1.2), 1e-5);
  assert.equal(skill, undefined);
});
