// Several funders of one market, the house among them. Expected amounts are from the LMSR's formulas.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertNear,
  bet,
  buy,
  crowd,
  eventually,
  fourQuestions,
  inParallel,
  micros,
  openMarket,
  settle,
  sharedApi,
} from "./harness.js";

const server = await sharedApi({ admin: true, grace: 0 });
const people = await crowd(server, "person", 230);
const take = (count) => people.splice(0, count);

const lone = { indicators: [{ title: "Rain", probability: 0.5 }] };
const fund = (funder, market, body) => funder.post(`${market.path}/liquidity`, body);
const news = (market, probability, index = 0) => ({
  kind: "news",
  questionId: market.questions[index],
  probability,
});
const gain = async (account) => (await account.balance()) - 1000;
const told = async (account, kind) =>
  (await account.get("/v1/me/notifications")).items.filter((one) => one.kind === kind);

for (const [outcome, chance] of [
  ["YES", (price) => price],
  ["NO", (price) => 1 - price],
]) {
  test(`each funder bears its share of the later trades alone, on ${outcome}`, async () => {
    const [creator, early, late, trader] = take(4);
    const market = await openMarket(creator, lone);
    await bet(trader, market, news(market, 0.7));
    await fund(early, market, { liquidity: 30 });
    await bet(trader, market, news(market, 0.8));
    await fund(early, market, { liquidity: 5 });
    assert.equal((await fund(late, market, { liquidity: 60 })).funderCount, 3);
    await bet(trader, market, { kind: "price", questionId: market.questions[0], probability: 0.9 });
    await settle(creator, market, [outcome]);

    const since = (price, liquidity) => -liquidity * Math.log(chance(0.9) / chance(price));
    assertNear(await gain(creator), since(0.5, 10), 1e-4);
    assertNear(await gain(early), since(0.7, 30) + since(0.8, 5), 1e-4);
    assertNear(await gain(late), since(0.8, 60), 1e-4);
    const gains = await Promise.all([creator, early, late, trader].map(gain));
    assert.equal(
      gains.map(micros).reduce((sum, one) => sum + one),
      0,
    );

    for (const funder of [creator, late]) {
      const [returned] = (await funder.get("/v1/me/ledger")).items;
      assert.equal(returned.reason, "refund");
      assert.deepEqual(
        (await told(funder, "settlement")).map((one) => one.amount),
        [returned.amount],
      );
    }
    assertNear((await late.get(`${market.path}/position`)).profit, since(0.8, 60), 1e-4);
    const funders = (await told(creator, "funding")).map(({ funder }) => funder.id);
    assert.deepEqual(funders, [late.id, early.id, early.id]);
  });
}

test("a creator cannot take a funder's deposit by adding a question at a wrong price", async () => {
  const [creator, funder] = take(2);
  const market = await openMarket(creator, { ...lone, liquidity: 1 });
  await fund(funder, market, { liquidity: 50 });
  const sure = { title: "The sun rises", probability: 0.01, loading: 0 };
  market.questions.push(
    (await creator.post(`${market.path}/indicators`, sure)).indicators[1].questionId,
  );
  await bet(creator, market, news(market, 0.99, 1));
  await settle(creator, market, ["NO", "YES"]);
  assertNear(await gain(funder), 0, 1e-4);
});

test("a cancellation with refunds returns every deposit whole", async () => {
  const [creator, funder, trader] = take(3);
  const market = await openMarket(creator);
  await fund(funder, market, { subsidy: 300 });
  await bet(trader, market, buy(market, 0, "YES", 40));
  await server.admin.post(`${market.path}/cancel`);
  await settle(creator, market, []);
  assert.deepEqual(await Promise.all([creator, funder, trader].map(gain)), [0, 0, 0]);
});

test("a creator asks the house, and an admin backs the market without paying for it", async () => {
  const [creator, trader] = take(2);
  const market = await openMarket(creator, lone);
  const ask = (who) => who.post(`${market.path}/funding-request`);
  await assert.rejects(ask(trader), { code: "forbidden" });
  await assert.rejects(fund(creator, market, { fromHouse: true }), { code: "forbidden" });
  await ask(creator);
  assert.equal((await ask(creator)).fundingRequested, true);
  assert.deepEqual(
    (await told(server.admin, "fundingRequest")).map((one) => one.marketId),
    [market.id],
  );
  assert.deepEqual(await told(trader, "fundingRequest"), []);

  const before = await server.admin.balance();
  const backed = await fund(server.admin, market, { fromHouse: true });
  assert.deepEqual(
    [backed.liquidity, backed.houseFunded, backed.fundingRequested],
    [110, true, undefined],
  );
  const [logged] = (await server.admin.get("/v1/admin-log")).items;
  assert.equal(logged.action, "fundMarket");
  assertNear(logged.amount, 100 * Math.log(2), 1e-5);
  assert.equal((await told(creator, "funding"))[0].amount, logged.amount);

  await bet(trader, market, news(market, 0.8));
  await settle(creator, market, ["YES"]);
  assertNear(await gain(trader), 110 * Math.log(1.6), 1e-4);
  assertNear(await gain(creator), -10 * Math.log(1.6), 1e-4);
  assert.equal(await server.admin.balance(), before);
  assert.equal((await creator.get(market.path)).pot, 0);
});

test("a deposit that is refused changes nothing", async () => {
  const [creator, funder] = take(2);
  const market = await openMarket(creator);
  await assert.rejects(fund(funder, market, { subsidy: 1001 }), { code: "insufficientFunds" });
  await assert.rejects(fund(funder, market, { liquidity: 50, maxDeposit: 5 }), {
    code: "depositTooHigh",
  });
  await assert.rejects(fund(funder, market, {}), { field: "liquidity" });
  await assert.rejects(fund(server.admin, market, { fromHouse: true, maxDeposit: 5 }), {
    code: "depositTooHigh",
  });
  const cup = await creator.post("/v1/tournaments", {
    title: "Cup",
    private: false,
    endsAt: Date.now() + 86_400_000,
  });
  const inCup = await openMarket(creator, { tournamentId: cup.id });
  await assert.rejects(fund(funder, inCup, { liquidity: 1 }), { code: "forbidden" });
  await assert.rejects(fund(server.admin, inCup, { fromHouse: true }), { code: "forbidden" });
  await assert.rejects(creator.post(`${inCup.path}/funding-request`), { code: "forbidden" });
  assert.equal(await gain(funder), 0);
  assert.equal((await funder.get(market.path)).version, 1);
});

test("a win from one's own deposit is not ranked", async () => {
  const [creator, funder, trader] = take(3);
  const market = await openMarket(creator, lone);
  await fund(funder, market, { liquidity: 500 });
  await bet(funder, market, news(market, 0.7));
  await bet(trader, market, news(market, 0.8));
  await settle(creator, market, ["YES"]);
  const profile = (account) => account.get(`/v1/accounts/${account.id}/profile`);
  await eventually(async () => (await profile(trader)).skill);
  const { profit, skill } = await profile(funder);
  assert.deepEqual([profit.ranked, skill], [0, undefined]);
  assertNear(profit.total, 10 * Math.log(0.7 / 0.5) - 500 * Math.log(0.8 / 0.7), 1e-4);
});

test("the price impact is what a bet of 10 credits does, and its advice is enough", async () => {
  const [creator] = take(1);
  const indicators = fourQuestions.with(0, { ...fourQuestions[0], probability: 0.5 });
  const preview = async (funding) =>
    (await creator.post("/v1/market-previews", { title: "Thin", indicators, ...funding }))
      .priceImpact;
  const impactOfBet = async (market) =>
    (await bet(creator, market, buy(market, 0, "YES", 10), { dryRun: true })).indicators[0]
      .probability;
  const thin = await preview({ liquidity: 4 });
  const market = await openMarket(creator, { indicators, liquidity: 4 });
  assertNear(thin.to, await impactOfBet(market), 1e-6);
  assert.deepEqual(market.priceImpact, { amount: 10, from: 0.5, to: thin.to, tooFar: true });
  assert.match(thin.advice, new RegExp(`deposit of ${thin.suggestedDeposit} credits`));
  const enough = await preview({ subsidy: thin.suggestedDeposit });
  assert.deepEqual([enough.tooFar, enough.advice], [false, undefined]);

  const { priceImpactAfter } = await fund(creator, market, { subsidy: 200, dryRun: true });
  await fund(creator, market, { subsidy: 200 });
  assertNear(priceImpactAfter.to, await impactOfBet(market), 1e-6);
});

test("a proposer is told the result, unless they withdrew it", async () => {
  const [creator, proposer] = take(2);
  const market = await openMarket(creator);
  const propose = async (title) =>
    (await proposer.post(`${market.path}/proposals`, { title, probability: 0.4 })).id;
  await creator.post(`${market.path}/indicators`, { proposalId: await propose("Hail") });
  await creator.delete(`${market.path}/proposals/${await propose("Sleet")}`);
  await proposer.delete(`${market.path}/proposals/${await propose("Fog")}`);
  assert.deepEqual(
    (await told(proposer, "decision")).map(({ proposal, accepted }) => [proposal.title, accepted]),
    [
      ["Sleet", false],
      ["Hail", true],
    ],
  );
});

test("a market takes 200 funders besides its creator and the house, and repays them all", async () => {
  const [creator, ...funders] = take(202);
  const market = await openMarket(creator, lone);
  await fund(server.admin, market, { fromHouse: true });
  await inParallel(200, (i) => fund(funders[i], market, { subsidy: 1 }));
  await assert.rejects(fund(funders[200], market, { subsidy: 1 }), { code: "limitReached" });
  await fund(funders[0], market, { subsidy: 1 });
  await fund(creator, market, { subsidy: 1 });
  await settle(creator, market, ["NO"]);
  assert.ok((await inParallel(200, (i) => gain(funders[i]))).every((one) => one === 0));
});
