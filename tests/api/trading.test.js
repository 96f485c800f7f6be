import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertAlike,
  assertConserved,
  assertNear,
  bet,
  crowd,
  drag,
  micros,
  openMarket,
  sell,
  settle,
  sharedApi,
  sized,
} from "./harness.js";

const server = await sharedApi({ admin: true });
const creator = await server.signUp("creator");
const traders = await crowd(server, "trader", 30);
const lone = [{ title: "Rain", probability: 0.5, loading: 0 }];
const price = (market, probability, index = 0) => ({
  kind: "price",
  questionId: market.questions[index],
  probability,
});
const prices = ({ indicators }) => indicators.map(({ probability }) => probability);

test("a preview, a dry run and the fill agree", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator, { indicators: lone });
  const move = { ...price(market, 0.95), kind: "news" };
  const preview = await bet(server.anonymous, market, move, {
    dryRun: true,
    detail: "full",
    slip: true,
  });
  const dryRun = await bet(trader, market, move, { dryRun: true });
  assert.equal(await trader.balance(), 1000);
  const fill = await bet(trader, market, move, {
    expectedVersion: dryRun.version,
    maxStake: dryRun.stake,
  });
  assertNear(fill.stake, 10 * Math.log(0.5 / 0.05), 2e-6);
  assert.deepEqual({ ...dryRun, version: 2 }, fill);
  assert.deepEqual([preview.stake, prices(preview)], [fill.stake, prices(fill)]);
  assertNear(preview.slip.expectedProfit, 10 * (0.95 * Math.log(1.9) + 0.05 * Math.log(0.1)), 1e-6);
  assert.equal(micros(await trader.balance()), micros(1000) - micros(fill.stake));
});

test("a bet's guards refuse it and change nothing", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator, { liquidity: 40 });
  await assert.rejects(bet(trader, market, drag(1), { maxStake: 1 }), { code: "stakeTooHigh" });
  await assert.rejects(bet(trader, market, drag(1), { expectedVersion: 7 }), {
    code: "versionConflict",
  });
  await assert.rejects(bet(trader, market, drag(9, 0.1)), { code: "insufficientFunds" });
  assert.equal((await trader.get(market.path)).version, 1);
  assert.equal(await trader.balance(), 1000);
  const capped = await bet(trader, market, drag(2), { budget: 5 });
  assert.ok(capped.stake <= 5 && capped.stake > 4.99 && capped.reach < 1);
  assertNear(capped.latent.mean, 2 * capped.reach, 1e-6);
});

test("bets sent at once equal their replay one by one", async () => {
  const lanes = traders.splice(0, 10);
  const [rushed, replayed] = [
    await openMarket(creator, { liquidity: 1 }),
    await openMarket(creator, { liquidity: 1 }),
  ];
  const fills = [];
  for (let round = 0; round < 60; round++) {
    await Promise.all(
      lanes.map(async (trader, i) => {
        const move =
          i % 2
            ? drag(Math.sin(round + i), 1 + i / 20)
            : { kind: "news", index: i % 4, probability: 0.2 + (round % 7) / 10 };
        fills.push({ trader, move, answer: await bet(trader, rushed, move) });
      }),
    );
  }
  fills.sort((a, b) => a.answer.version - b.answer.version);
  for (const { trader, move, answer } of fills) {
    // Money is exact at this tolerance. Prices can differ in their last bit once a state is reloaded.
    assertAlike(await bet(trader, replayed, move), answer, 1e-12);
  }
});

test("the same credits cannot be staked twice at once", async () => {
  const trader = traders.pop();
  const makers = traders.splice(0, 2);
  const markets = await Promise.all(
    makers.map((maker) => openMarket(maker, { liquidity: 600, indicators: lone })),
  );
  const results = await Promise.allSettled(
    markets.map((market) => bet(trader, market, price(market, 1 - 0.5 / Math.E))),
  );
  assert.deepEqual(results.map(({ reason }) => reason?.code).sort(), [
    "insufficientFunds",
    undefined,
  ]);
  assertNear(await trader.balance(), 400, 1e-4);
});

test("no round trip gains, small or large", async () => {
  const maker = traders.pop();
  const market = await openMarket(maker);
  let balance = await maker.balance();
  for (let trip = 0; trip < sized(60, 1000); trip++) {
    const { stake } = await bet(maker, market, drag(trip % 2 ? 1e-7 : 2));
    const { cash } = await sell(maker, market);
    assert.ok(cash <= stake && micros(stake) - micros(cash) <= 1);
    balance += cash - stake;
  }
  assertNear(await maker.balance(), balance, 1e-7);
});

test("when every question ends N/A, a profit that was sold stays and the pot covers the rest", async () => {
  const [first, second] = traders.splice(0, 2);
  const market = await openMarket(creator);
  const { stake } = await bet(first, market, drag(0.5));
  const later = await bet(second, market, drag(1.5));
  const { cash } = await sell(first, market);
  const { prospects } = await first.get(`${market.path}/position`);
  assert.equal(prospects.sellable, false);
  await settle(creator, market, ["NA", "NA", "NA", "NA"]);
  assert.ok(micros(await first.balance()) >= micros(1000 - stake + cash + prospects.worstCase) - 1);
  assert.ok((await second.balance()) >= 1000 - later.stake);
  assert.equal((await creator.get(market.path)).pot, 0);
});

test("offsetting gains and losses mint nothing when one question ends N/A", async () => {
  const [first, second] = traders.splice(0, 2);
  const market = await openMarket(creator);
  for (let round = 0; round < 3; round++) {
    for (const [index, buyer, pusher] of [
      [0, first, second],
      [1, second, first],
    ]) {
      await bet(buyer, market, price(market, 0.75, index));
      await bet(pusher, market, price(market, 0.9, index));
      await bet(buyer, market, price(market, 0.5, index));
    }
    for (const trader of [first, second]) await sell(trader, market, { fraction: 0 });
  }
  await settle(creator, market, ["NA", "NO", "YES", "NO"]);
  for (const trader of [first, second]) {
    const payouts = (await trader.all("/v1/me/ledger")).filter(({ reason }) => reason === "payout");
    assert.ok(payouts.length > 0 && payouts.every(({ amount }) => amount >= 0));
  }
  assert.equal((await creator.get(market.path)).pot, 0);
});

test("selling half and then all leaves no dust and no opposite position", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator);
  await bet(trader, market, drag(1), { budget: 1.012345 });
  const quoted = await sell(trader, market, { fraction: 0.5, dryRun: true });
  await assert.rejects(sell(trader, market, { fraction: 0.5, minCash: 5 }), { code: "cashTooLow" });
  assert.equal((await sell(trader, market, { fraction: 0.5 })).cash, quoted.cash);
  const sold = await sell(trader, market);
  prices(sold).forEach((probability, i) => assertNear(probability, prices(market)[i], 1e-12));
  const { paidIn, prospects } = await trader.get(`${market.path}/position`);
  assert.ok(paidIn <= 1e-6 && prospects.bestCase < 2e-6 && !prospects.sellable);
  const again = await sell(trader, market);
  assert.deepEqual([again.cash, again.sold, again.version], [0, 0, sold.version]);
});

test("a sale after the liquidity was raised returns the stake and its profit", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator, { indicators: lone });
  const { stake } = await bet(trader, market, price(market, 0.8));
  const { depositDue } = await creator.post(`${market.path}/liquidity`, {
    liquidity: 90,
    dryRun: true,
  });
  assertNear(depositDue, 90 * Math.log(5), 2e-6);
  assert.equal((await creator.post(`${market.path}/liquidity`, { liquidity: 90 })).liquidity, 100);
  const sold = await sell(trader, market);
  // The two legs then pay least on YES, and that profit comes at once.
  const profit = 10 * Math.log(0.8 / 0.5) + 100 * Math.log(prices(sold)[0] / 0.8);
  assertNear(sold.cash, stake + profit, 3e-6);
  // A tenth of the move is undone, which leaves Φ(0.9 · 0.841621).
  assertNear(prices(sold)[0], 0.775613, 1e-6);
  assert.equal((await trader.get(`${market.path}/position`)).prospects.sellable, false);
});

test("the latent's units change no price and no stake", async () => {
  const trader = traders.pop();
  const [plain, years] = [
    await openMarket(creator, { liquidity: 1 }),
    await openMarket(creator, { liquidity: 1, latent: { mean: 2035, sd: 8 } }),
  ];
  const news = { kind: "news", index: 1, probability: 0.2 };
  for (const [move, inYears] of [
    [drag(0.5, 0.75), drag(2039, 6)],
    [news, news],
  ]) {
    const [one, other] = [await bet(trader, plain, move), await bet(trader, years, inYears)];
    assertNear(other.stake, one.stake, 1.1e-6);
    assertNear(other.latent.mean, 2035 + 8 * one.latent.mean);
    assertNear(other.latent.sd, 8 * one.latent.sd);
    prices(one).forEach((probability, i) => assertNear(prices(other)[i], probability));
  }
});

test("one question neither shifts the latent for free nor blocks a drag", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator, { liquidity: 1 });
  for (const change of [
    { probability: 0.999999 },
    { probability: 0.000001, loading: 0.99 },
    { loading: -0.99 },
  ]) {
    const { latent } = await bet(trader, market, {
      kind: "state",
      indicators: [{ index: 1, ...change }],
    });
    assertNear(latent.mean, 0);
    assertNear((await bet(creator, market, drag(-0.5), { dryRun: true })).latent.mean, -0.5);
  }
  await creator.post(`/v1/questions/${market.questions[1]}/resolve`, { outcome: "NA" });
  assertNear((await creator.get(market.path)).latent.mean, 0);
});

test("a creator's profit counts the subsidy that they won back", async () => {
  const maker = traders.pop();
  const market = await openMarket(maker, { indicators: lone });
  await bet(traders.pop(), market, price(market, 0.6));
  await bet(maker, market, price(market, 0.99));
  await settle(maker, market, ["YES"]);
  const [{ profit }] = await maker.all("/v1/me/positions");
  assert.equal(micros(profit), micros(await maker.balance()) - micros(1000));
  assertNear(profit, -10 * Math.log(1.2), 1e-5);
});

test("all of it sums to the credits granted", () => assertConserved(server));

test("an edit keeps a total's threshold, unless it is null", async () => {
  const market = await openMarket(creator, { total: { name: "Towns", threshold: 3 } });
  const totalAfter = async (total) => (await creator.patch(market.path, { total })).total;
  assert.deepEqual(await totalAfter({ name: "Ports" }), { name: "Ports", threshold: 3 });
  assert.deepEqual(await totalAfter({ threshold: null }), { name: "Ports" });
  assert.equal(await totalAfter({ name: "" }), undefined);
});

test("headlines give the named ranges and the total, now and after a bet", async () => {
  const market = await openMarket(creator, {
    regions: [{ name: "High", from: 1 }],
    total: { name: "Towns", threshold: 3 },
  });
  const headlines = (body) => server.anonymous.post(`${market.path}/headlines`, body);
  // The normal's tail beyond 1 sd, and then beyond 0.5.
  assertNear((await headlines({})).regions[0].probability, 0.1586552539, 1e-6);
  assertNear((await headlines({ move: drag(0.5) })).regions[0].probability, 0.3085375387, 1e-6);

  const supposed = await headlines({ move: drag(2), budget: 3 });
  await bet(creator, market, drag(2), { budget: 3 });
  assert.deepEqual(await headlines({}), supposed);
  assert.equal(supposed.atLeast, (await creator.post(`${market.path}/total`)).atLeast);
});
