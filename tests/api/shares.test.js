// Buying, holding, selling and being paid for shares, against the formulas of an ordinary market.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertConserved,
  assertNear,
  assertVerified,
  bet,
  buy,
  cashFor,
  crowd,
  drag,
  eventually,
  fourQuestions,
  micros,
  openMarket,
  resolve,
  sell,
  settle,
  sharedApi,
  sharesFor,
} from "./harness.js";
import { finish, organise } from "./tournament-support.js";

const server = await sharedApi({ admin: true, grant: 10_000 });
const creator = await server.signUp("creator");
const traders = await crowd(server, "trader", 30);
// Shares round down and charges up, each with a margin for integration error.
const rounding = 2e-5;
const position = (trader, market) => trader.get(`${market.path}/position`);
const priceOf = async (market, i) => (await creator.get(market.path)).indicators[i].probability;
const gainOf = async (trader) => (await trader.balance()) - 10_000;

const JAN_2030 = Date.UTC(2030, 0, 1);
const DAY_MS = 86_400_000;
const kinds = [
  {
    title: "Towns",
    answers: { kind: "numeric", min: 0, max: 1, bins: 10 },
    range: { median: 0.5, low: 0.2, high: 0.8 },
  },
  {
    title: "Size",
    answers: { kind: "numeric", min: 1, max: 1000, bins: 3, scale: "log" },
    range: { median: 30, low: 3, high: 300 },
  },
  {
    title: "Truce",
    answers: { kind: "date", min: JAN_2030, max: JAN_2030 + 100 * DAY_MS, bins: 7 },
    range: {
      median: JAN_2030 + 50 * DAY_MS,
      low: JAN_2030 + 20 * DAY_MS,
      high: JAN_2030 + 80 * DAY_MS,
    },
  },
  {
    title: "Grade",
    answers: { kind: "ordered", levels: ["Poor", "Fair", "Good", "Great"] },
    range: { median: 1.5, low: 0.2, high: 2.8 },
  },
  fourQuestions[0],
];

test("a purchase says what it wins, moves the latent, and is paid at its own answer", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator);
  const move = buy(market, 1, "YES", 5);
  const quoted = await bet(server.anonymous, market, move, { dryRun: true, slip: true });
  const { slip, ...dryRun } = quoted;
  const bought = await bet(trader, market, move);
  assert.deepEqual(bought, { ...dryRun, version: 2 });
  assertNear(bought.shares, sharesFor(5, 0.55), rounding);
  assert.deepEqual([bought.answer, bought.sharesByAnswer], ["YES", [0, bought.shares]]);
  assert.ok(bought.stake <= 5 && bought.stake > 5 - rounding && bought.latent.mean > 0.2);
  assertNear(slip.expectedLoss, 5 - 0.55 * bought.shares, 1e-4);

  await bet(creator, market, drag(-1));
  await resolve(creator, market.questions[1], "YES");
  await eventually(async () => (await position(trader, market)).holdings.length === 0);
  assert.equal(micros(await gainOf(trader)), micros(bought.shares) - micros(bought.stake));
  const [payout] = await trader.all("/v1/me/ledger");
  const paid = [{ id: market.questions[1], title: "Holds the port" }];
  assert.deepEqual(
    [payout.reason, payout.amount, payout.questions],
    ["payout", bought.shares, paid],
  );
  assert.deepEqual((await trader.get("/v1/me/notifications")).items[0].questions, paid);
  await settle(creator, market, ["NO", undefined, "NO", "NO"]);
  assert.equal(micros(await gainOf(trader)), micros(bought.shares) - micros(bought.stake));
});

test("a position lists each holding and move, and each is sold alone", async () => {
  const [trader, other] = traders.splice(0, 2);
  const market = await openMarket(creator);
  const yes = await bet(trader, market, buy(market, 0, "YES", 4));
  const dragged = await bet(trader, market, drag(0.8));
  const no = await bet(trader, market, buy(market, 2, "NO", 3));
  await bet(other, market, buy(market, 0, "YES", 20));
  const { holdings, moves, paidIn, prospects } = await position(trader, market);
  assert.deepEqual(
    holdings.map(({ questionTitle, answer, shares, cost, sellable }) => [
      questionTitle,
      answer,
      shares,
      cost,
      sellable,
    ]),
    [
      ["Holds the capital", "YES", [0, yes.shares], yes.stake, true],
      ["Retakes the east", "NO", [no.shares, 0], no.stake, true],
    ],
  );
  assertNear(holdings[0].value, cashFor(yes.shares, await priceOf(market, 0)), rounding);
  assertNear(holdings[1].value, cashFor(no.shares, 1 - (await priceOf(market, 2))), rounding);
  assert.ok(holdings[0].profit > 0);
  assert.deepEqual(
    moves.map(({ version, kind, share, cost }) => [version, kind, share, cost]),
    [[dragged.version, "latent", 1, dragged.stake]],
  );
  assert.equal(micros(paidIn), micros(yes.stake + dragged.stake + no.stake));
  assert.equal(prospects.saleCash, (await sell(trader, market, { dryRun: true })).cash);

  const [first, , third] = market.questions;
  const one = await sell(trader, market, { questionId: first });
  assert.deepEqual(
    [one.cash, one.shareCash, one.sold, one.left],
    [holdings[0].value, holdings[0].value, 1, { holdings: [third], moves: 1 }],
  );
  await assert.rejects(sell(trader, market, { questionId: first }), { code: "noPosition" });
  await assert.rejects(sell(trader, market, { questionId: third, only: "moves" }), {
    field: "only",
  });
  const half = await sell(trader, market, { only: "moves", fraction: 0.5 });
  assert.deepEqual([half.shareCash, half.left], [0, { holdings: [third], moves: 0.5 }]);
  assert.equal((await position(trader, market)).moves[0].share, 0.5);
  await sell(trader, market, { only: "moves" });
  const rest = await sell(trader, market, { questionId: third });
  assert.deepEqual(rest.left, { holdings: [], moves: 0 });
  const after = await position(trader, market);
  assert.deepEqual([after.holdings, after.moves, after.prospects.sellable], [[], [], false]);
});

test("selling half and then all of an odd amount leaves nothing, and no round trip gains", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator);
  for (const amount of [1.012345, 0.00002, 90]) {
    const { stake } = await bet(trader, market, buy(market, 3, "YES", amount));
    const half = await sell(trader, market, { fraction: 0.5 });
    const rest = await sell(trader, market);
    const lost = micros(stake) - micros(half.cash) - micros(rest.cash);
    assert.ok(lost >= 0 && lost <= 5, `${lost} millionths`);
    assert.deepEqual(rest.left, { holdings: [], moves: 0 });
    assertNear(await priceOf(market, 3), 0.1, 1e-9);
  }
});

test("a closed question blocks the sale of its own shares alone", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator);
  await bet(trader, market, buy(market, 0, "YES", 4));
  const { shares } = await bet(trader, market, buy(market, 1, "YES", 4));
  await creator.post(`/v1/questions/${market.questions[0]}/close`);
  await assert.rejects(bet(trader, market, buy(market, 0, "YES", 1)), { code: "questionClosed" });
  await assert.rejects(sell(trader, market, { index: 0 }), { code: "questionClosed" });
  const expected = cashFor(shares, await priceOf(market, 1));
  const { cash, shortfall, left } = await sell(trader, market);
  assertNear(cash, expected, rounding);
  assert.deepEqual([shortfall, left.holdings], ["closedQuestion", [market.questions[0]]]);
  assert.equal((await position(trader, market)).holdings[0].sellable, false);
});

test("complete sets are paid at once, and a repeated request answers as the first did", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator);
  const yes = await bet(trader, market, buy(market, 1, "YES", 2));
  await bet(trader, market, buy(market, 2, "YES", 2));
  const requests = [
    ["bets", { move: buy(market, 1, "NO", 6), slip: true }],
    ["bets", { move: drag(0.3) }],
    ["sell", { index: 2, fraction: 0.25 }],
    ["sell", { fraction: 0 }],
    ["sell", { fraction: 0.5 }],
    ["sell", {}],
  ];
  async function sendAll() {
    const answers = [];
    for (const [i, [route, body]] of requests.entries()) {
      answers.push(
        await trader.post(`${market.path}/${route}`, body, { "Idempotency-Key": `k${i}` }),
      );
    }
    return answers;
  }
  const first = await sendAll();
  assert.equal(first[0].completeSets, yes.shares);
  const line = (await trader.all("/v1/me/ledger")).find(({ completeSets }) => completeSets);
  assert.equal(micros(line.amount), micros(yes.shares) - micros(first[0].stake));
  const balance = await trader.balance();
  assert.ok(balance <= 10_000 && balance > 10_000 - 1e-4);
  await bet(creator, market, drag(1));
  assert.deepEqual(await sendAll(), first);
  assert.equal(await trader.balance(), balance);
});

test("a range is widened to whole bins, and comes back as it can be sent again", async () => {
  const market = await openMarket(creator, { indicators: kinds });
  const quote = (i, answer) => bet(creator, market, buy(market, i, answer, 1), { dryRun: true });
  const seventh = (n) => JAN_2030 + Math.ceil((n * 100 * DAY_MS) / 7);
  for (const [i, asked, covered, first, last] of [
    [0, { from: 0.3, to: 0.6 }, { from: 0.3, to: 0.6 }, 4, 6],
    [0, { from: 0.31, to: 0.61 }, { from: 0.3, to: 0.7 }, 4, 7],
    [0, { from: 0.3, to: 0.3 }, { from: 0.3, to: 0.4 }, 4, 4],
    [0, { from: 0, to: 1 }, { from: 0, to: 1 }, 1, 10],
    [0, { to: 0 }, { to: 0 }, 0, 0],
    [0, { from: 1 }, { from: 1 }, 11, 11],
    [0, { from: 0.9, to: 7 }, { from: 0.9 }, 10, 11],
    [1, { from: -5, to: 100 }, { to: 100 }, 0, 2],
    [1, { from: 10 }, { from: 10 }, 2, 4],
    [2, { to: JAN_2030 + 20 * DAY_MS }, { to: seventh(2) }, 0, 2],
    [2, { from: seventh(1), to: seventh(7) }, { from: seventh(1), to: seventh(7) }, 2, 7],
    [3, "Good", 2, 2, 2],
    [3, { from: "Fair", to: 2 }, { from: 1, to: 2 }, 1, 2],
    [3, { from: 2, to: "Great" }, { from: 2 }, 2, 3],
  ]) {
    const quoted = await quote(i, asked);
    const { distribution } = market.indicators[i];
    assert.deepEqual(quoted.answer, covered);
    assert.deepEqual(
      quoted.sharesByAnswer,
      distribution.map((_, c) => (c >= first && c <= last ? quoted.shares : 0)),
    );
    const price = distribution.slice(first, last + 1).reduce((sum, p) => sum + p);
    assertNear(quoted.shares, sharesFor(1, price), 1e-3 * quoted.shares);
    assert.deepEqual(await quote(i, covered), quoted);
  }
});

test("a careless purchase is refused by name, and changes nothing", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator, { indicators: kinds });
  for (const [i, answer, field, amount = 1] of [
    [0, "YES", "move.answer"],
    [0, 0.5, "move.answer"],
    [0, {}, "move.answer"],
    [0, { from: 0.6, to: 0.5 }, "move.answer.to"],
    [0, { from: 1e300 }, "move.answer.from"],
    [0, { from: 0.5, until: 1 }, "move.answer.until"],
    [2, { to: 2031 }, "move.answer.to"],
    [3, "good", "move.answer"],
    [3, 4, "move.answer"],
    [3, { from: "Good", to: "Poor" }, "move.answer.to"],
    [4, "NA", "move.answer"],
    [4, { from: 0 }, "move.answer"],
    [4, "YES", "move.amount", 0],
    [4, "YES", "move.amount", -1],
    [4, "YES", "move.amount", 1e-7],
  ]) {
    await assert.rejects(bet(trader, market, buy(market, i, answer, amount)), { field });
  }
  const move = buy(market, 4, "YES", 5);
  const { shares } = await bet(trader, market, move, { dryRun: true });
  await assert.rejects(bet(trader, market, move, { minShares: (micros(shares) + 1) / 1e6 }), {
    code: "sharesTooFew",
  });
  await assert.rejects(bet(trader, market, drag(1), { minShares: 1 }), { field: "minShares" });
  assert.deepEqual([await gainOf(trader), (await trader.get(market.path)).version], [0, 1]);
  assert.equal((await bet(trader, market, move, { minShares: shares })).shares, shares);
  const capped = await bet(trader, market, buy(market, 4, "YES", 5000));
  assert.ok(capped.shortfall === "limit" && capped.stake < 200);
  await assert.rejects(bet(trader, market, move), { code: "priceAtLimit" });
});

test("a question resolved to a percentage pays that, and teaches the latent nothing", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator, { indicators: kinds });
  const no = await bet(trader, market, buy(market, 4, "NO", 5));
  const good = await bet(trader, market, buy(market, 3, "Good", 5));
  for (const [i, outcome, field] of [
    [4, { probability: 40 }, "outcome.probability"],
    [4, { distribution: [0.5, 0.5] }, "outcome.probability"],
    [3, { distribution: [0.5, 0.5] }, "outcome.distribution"],
    [3, { distribution: [0.5, 0.5, 0.5, 0] }, "outcome.distribution"],
    [3, { distribution: [1.5, -0.5, 0, 0] }, "outcome.distribution[0]"],
  ]) {
    await assert.rejects(resolve(creator, market.questions[i], outcome), { field });
  }
  const outcomes = [0.5, 5, "ABOVE", { distribution: [0, 0.25, 0.75, 0] }, { probability: 0.4 }];
  for (const i of [3, 4]) {
    assert.deepEqual(
      (await resolve(creator, market.questions[i], outcomes[i])).outcome,
      outcomes[i],
    );
  }
  const { latent, indicators } = await creator.get(market.path);
  assertNear(latent.mean, good.latent.mean, 1e-7);
  assert.deepEqual(
    indicators.slice(3).map(({ outcome }) => outcome),
    outcomes.slice(3),
  );
  assert.deepEqual(
    indicators.slice(2).map(({ settlementPrice }) => settlementPrice),
    [undefined, [0, 0.25, 0.75, 0], [0.6, 0.4]],
  );
  await settle(creator, market, outcomes.slice(0, 3));
  assertNear(
    await gainOf(trader),
    0.6 * no.shares + 0.75 * good.shares - no.stake - good.stake,
    3e-6,
  );
});

test("buying a question that will be N/A and moving its price back gains only what that price gives", async () => {
  const [cheat, holder] = traders.splice(0, 2);
  const market = await openMarket(creator, { indicators: [{ title: "Rain", probability: 0.5 }] });
  const held = await bet(holder, market, buy(market, 0, "YES", 3));
  const start = held.indicators[0].probability;
  for (let round = 0; round < 8; round++) {
    await bet(cheat, market, buy(market, 0, "YES", 4));
    await bet(cheat, market, { kind: "price", index: 0, probability: start });
  }
  await settle(creator, market, ["NA"]);
  const [{ outcome, settlementPrice }] = (await creator.get(market.path)).indicators;
  assert.equal(outcome, "NA");
  // The price ended where it began, so under the scoring rule every answer pays the cheat nothing.
  const gain = await gainOf(cheat);
  assert.ok(gain <= 0 && gain > -1e-3, `${gain}`);
  assertNear(await gainOf(holder), settlementPrice[1] * held.shares - held.stake, 2e-6);
});

test("a profit that was sold stays when every question ends N/A", async () => {
  const [first, second] = traders.splice(0, 2);
  const market = await openMarket(creator);
  const { stake } = await bet(first, market, buy(market, 2, "YES", 5));
  const later = await bet(second, market, buy(market, 2, "YES", 30));
  const { cash } = await sell(first, market);
  assert.ok(cash > 2 * stake);
  await settle(creator, market, ["NA", "NA", "NA", "NA"]);
  assert.equal(micros(await gainOf(first)), micros(cash) - micros(stake));
  const { settlementPrice } = (await creator.get(market.path)).indicators[2];
  assertNear(await gainOf(second), settlementPrice[1] * later.shares - later.stake, 2e-6);
});

test("cancelling refunds everyone, or is N/A once somebody has taken out a profit", async () => {
  for (const takesProfit of [false, true]) {
    const [first, second] = traders.splice(0, 2);
    const market = await openMarket(creator);
    const { stake } = await bet(first, market, buy(market, 2, "YES", 5));
    const later = await bet(second, market, buy(market, 2, "YES", 30));
    const { cash } = await sell(first, market, { fraction: takesProfit ? 1 : 0.1 });
    if (!takesProfit) await bet(second, market, drag(0.2));
    await server.admin.post(`${market.path}/cancel`);
    await settle(creator, market, []);
    const { outcome, settlementPrice } = (await creator.get(market.path)).indicators[2];
    assert.equal(outcome, "NA");
    assert.equal(settlementPrice !== undefined, takesProfit);
    assertNear(await gainOf(first), takesProfit ? cash - stake : 0, 1e-9);
    assertNear(
      await gainOf(second),
      takesProfit ? settlementPrice[1] * later.shares - later.stake : 0,
      2e-6,
    );
  }
});

test("for points, shares count against the cap and pay no credits", async () => {
  const [organiser, member] = traders.splice(0, 2);
  const cup = await organise(organiser, { mode: "points", cap: 10 }, [member]);
  const market = await openMarket(organiser, { tournamentId: cup.id });
  const bought = await bet(member, market, buy(market, 1, "YES", 8));
  assert.equal(bought.stake, 0);
  assertNear(bought.worstLoss, 8, rounding);
  assertNear(bought.shares, sharesFor(8, 0.55), rounding);
  await assert.rejects(bet(member, market, buy(market, 0, "NO", 3)), { code: "capExceeded" });
  const { cash, shareCash } = await sell(member, market, { index: 1, fraction: 0.5 });
  assert.deepEqual([cash, shareCash], [0, 0]);
  const sold = cashFor(bought.shares / 2, bought.indicators[1].probability);
  const lost = await bet(member, market, buy(market, 0, "NO", 3));
  await settle(organiser, market, ["YES", "YES", "NO", "NO"]);
  const [{ value }] = await finish(organiser, cup);
  assertNear(value, bought.shares / 2 + sold - bought.worstLoss - lost.worstLoss, rounding);
  assert.equal(await gainOf(member), 0);
});

test("all of it sums to the credits granted, and passes an audit", async () => {
  await assertConserved(server, 10_000);
  await assertVerified(server);
});
