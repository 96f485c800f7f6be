import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertConserved,
  assertNear,
  bet,
  crowd,
  drag,
  eventually,
  fourQuestions,
  inParallel,
  micros,
  openMarket,
  resolve,
  sharedApi,
  sized,
} from "./harness.js";

const server = await sharedApi({ admin: true, grace: 3600 });
const creator = await server.signUp("creator");
const trader = await server.signUp("trader");

async function finish(market, outcomes) {
  for (const [i, outcome] of outcomes.entries()) {
    await resolve(creator, market.questions[i], outcome);
    await server.admin.post(`/v1/questions/${market.questions[i]}/finalize`);
  }
  await eventually(async () => (await creator.get(market.path)).status === "settled");
}

test("a withdrawn resolution leaves no trace", async () => {
  const holders = await crowd(server, "holder", sized(60, 1000));
  const markets = [
    await openMarket(creator, { liquidity: 1 }),
    await openMarket(creator, { liquidity: 1 }),
  ];
  for (const [i, holder] of holders.entries()) {
    await Promise.all(markets.map((market) => bet(holder, market, drag(Math.sin(i)))));
  }
  const [wavering] = markets[0].questions;
  assert.equal((await resolve(creator, wavering, "YES")).status, "provisional");
  assert.equal((await creator.post(`/v1/questions/${wavering}/withdraw`)).status, "closed");
  const latents = [];
  for (const market of markets) {
    await resolve(creator, market.questions[0], "NO");
    latents.push((await creator.get(market.path)).latent);
    await finish(market, ["NO", "YES", "NO", "NO"]);
  }
  assert.deepEqual(latents[0], latents[1]);
  const profits = async ({ path }) =>
    (await creator.all(`${path}/positions?limit=1000`)).map(({ profit }) => profit);
  assert.deepEqual(await profits(markets[0]), await profits(markets[1]));
  await assert.rejects(resolve(creator, wavering, "YES"), { code: "questionFinal" });
});

test("from its close time on, a question's curve stays and bets on it are refused", async () => {
  const market = await openMarket(creator, { liquidity: 1 });
  const [questionId] = market.questions;
  const closesAt = (await creator.get("/v1/server")).now + 1500;
  await creator.patch(`/v1/questions/${questionId}`, { closesAt });
  let refusal;
  for (let i = 0; !refusal; i++) {
    await bet(trader, market, { kind: "price", questionId, probability: i % 2 ? 0.7 : 0.71 }).catch(
      (error) => (refusal = error),
    );
  }
  assert.equal(refusal.code, "questionClosed");
  assert.ok(Date.now() >= closesAt);
  assert.ok((await trader.all(`${market.path}/bets?limit=1000`)).every(({ at }) => at < closesAt));
  const before = await eventually(async () =>
    (await trader.get(market.path)).indicators.find(({ status }) => status === "closed"),
  );
  const { indicators } = await bet(trader, market, drag(1));
  assertNear(indicators[0].probability, before.probability);
});

test("a closed market refuses a bet and opens no position", async () => {
  const market = await openMarket(creator);
  assert.equal((await creator.post(`${market.path}/close`)).status, "closed");
  await assert.rejects(bet(trader, market, drag(1)), { code: "marketClosed" });
  assert.equal((await trader.get(`${market.path}/position`)).betCount, 0);
});

test("N/A shows as NA everywhere, and teaches the latent nothing", async () => {
  const market = await openMarket(creator);
  await resolve(creator, market.questions[0], "NA");
  const { latent, indicators } = await trader.get(market.path);
  assertNear(latent.mean, 0);
  assertNear(latent.sd, 1);
  assert.equal(indicators[0].outcome, "NA");
  assert.equal((await trader.get(`/v1/questions/${market.questions[0]}`)).outcome, "NA");
  assert.equal((await trader.post(`${market.path}/futures`)).items[0].outcomes[0], "NA");
  assert.match(await trader.get(`${market.path}/history/export`), /,"NA",[^\n]*\n$/);
});

test("a number pays exactly one bin: each holds its lower edge, and the last its upper too", async () => {
  const answers = { kind: "numeric", min: 1, max: 16, bins: 5, unit: "goals" };
  const indicators = [
    { title: "Goals", answers, range: { median: 8, low: 4, high: 12 }, loading: 0 },
  ];
  for (const [value, category] of [
    [1, 1],
    [16, 5],
    [7, 3],
    [17, 6],
    [0.5, 0],
  ]) {
    const market = await openMarket(creator, { indicators, liquidity: 5 });
    const start = await trader.balance();
    const moved = await bet(
      trader,
      market,
      { kind: "price", index: 0, range: { median: 10, low: 7, high: 13 } },
      { detail: "full" },
    );
    await finish(market, [value]);
    const ratio =
      moved.indicators[0].distribution[category] / market.indicators[0].distribution[category];
    assertNear((await trader.balance()) - start, 5 * Math.log(ratio), 3e-6);
  }
});

test("an ordered question resolves by a level's name, and each kind refuses the others' answers", async () => {
  const ask = async (answers) =>
    (await creator.post("/v1/questions", { title: "Which", answers })).id;
  const ordered = await ask({ kind: "ordered", levels: ["low", "middle", "high"] });
  assert.equal((await resolve(creator, ordered, "high")).outcome, 2);
  const date = await ask({ kind: "date", min: Date.UTC(2030), max: Date.UTC(2040) });
  for (const [id, outcome] of [
    [ordered, 3],
    [ordered, "YES"],
    [date, "2031"],
    [await ask(), 1],
    [await ask(), "maybe"],
  ]) {
    await assert.rejects(resolve(creator, id, outcome), { status: 400, field: "outcome" });
  }
});

test("a shared question has a price in each market and one resolution", async () => {
  const first = await openMarket(creator);
  const [questionId] = first.questions;
  const second = await openMarket(trader, {
    indicators: [{ questionId, probability: 0.2 }, ...fourQuestions.slice(1)],
  });
  const { markets } = await trader.get(`/v1/questions/${questionId}`);
  assert.deepEqual(
    markets.map(({ marketId, probability }) => [marketId, micros(probability)]),
    [
      [first.id, 700_000],
      [second.id, 200_000],
    ],
  );
  await assert.rejects(resolve(trader, questionId, "YES"), { code: "forbidden" });
  await resolve(creator, questionId, "YES");
  assert.ok((await trader.get(second.path)).latent.mean > 0.5);
});

test("two markets link into one whose factors price as they do", async () => {
  const parts = [
    await openMarket(creator, { liquidity: 1, latent: { name: "Defence" } }),
    await openMarket(creator, {
      liquidity: 1,
      latent: { mean: 2035, sd: 8 },
      regions: [{ name: "Soon", to: 2030 }],
    }),
  ];
  const draft = await trader.post("/v1/market-links", { marketIds: parts.map(({ id }) => id) });
  const linked = await openMarket(creator, { ...draft, liquidity: 1 });
  assert.deepEqual(
    linked.questions,
    parts.flatMap(({ questions }) => questions),
  );
  assert.deepEqual(linked.regions, [{ name: "Soon", to: 2030, factor: 1 }]);
  const [alone, joint] = [
    await bet(trader, parts[1], drag(2039, 7)),
    await bet(trader, linked, { ...drag(2039, 7), factor: 1 }),
  ];
  assertNear(joint.stake, alone.stake, 2e-6);
  assertNear(joint.latent.factors[0].mean, 0, 1e-7);
  const { latent } = await creator.patch(linked.path, {
    latent: { factors: [{}, { name: "Timeline" }] },
  });
  assert.deepEqual(
    latent.factors.map(({ name }) => name),
    ["Defence", "Timeline"],
  );
});

test("a proposal joins the market only when its creator accepts it", async () => {
  const market = await openMarket(creator);
  const { id } = await trader.post(`${market.path}/proposals`, {
    title: "Aid arrives",
    probability: 0.4,
  });
  await assert.rejects(trader.post(`${market.path}/indicators`, { proposalId: id }), {
    code: "forbidden",
  });
  await assert.rejects(
    creator.post(`${market.path}/indicators`, { proposalId: id, maxDeposit: 0.01 }),
    { code: "depositTooHigh" },
  );
  const added = (await creator.post(`${market.path}/indicators`, { proposalId: id })).indicators.at(
    -1,
  );
  assert.deepEqual([added.title, added.loading, added.creatorId], ["Aid arrives", 0.5, creator.id]);
  assert.deepEqual((await trader.get(`${market.path}/proposals`)).items, []);
});

test("paging through positions while bets arrive shows each once", async () => {
  const holders = await crowd(server, "pager", sized(330, 5300));
  const market = await openMarket(creator, { liquidity: 1 });
  const rush = () => inParallel(holders.length, (i) => bet(holders[i], market, drag(Math.sin(i))));
  await rush();
  const [listed] = await Promise.all([creator.all(`${market.path}/positions?limit=7`), rush()]);
  assert.deepEqual(
    listed.map(({ account }) => account.id).sort(),
    holders.map(({ id }) => id).sort(),
  );
});

test("all of it sums to the credits granted", () => assertConserved(server));
