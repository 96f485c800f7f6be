// Every list of trades says what each one was, fills included.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertNear,
  bet,
  buy,
  crowd,
  drag,
  eventually,
  fourQuestions,
  listen,
  micros,
  openMarket,
  resolve,
  sell,
  sharedApi,
} from "./harness.js";

const server = await sharedApi({ admin: true, grace: 3600 });
const creator = await server.signUp("creator");
const traders = await crowd(server, "trader", 10);
const order = (trader, market, index, when, threshold, budget) =>
  trader.post(`${market.path}/orders`, {
    questionId: market.questions[index],
    when,
    threshold,
    budget,
  });
const facts = ({ kind, questionId, answer, shares, orderId, counterOrderId, sold }) => ({
  kind,
  questionId,
  answer,
  shares,
  orderId,
  counterOrderId,
  sold,
});
const rowsOf = (csv) => {
  const [head, ...rows] = csv
    .trim()
    .split(/\r?\n/)
    .map((line) => line.replaceAll('"', "").split(","));
  return rows.map((row) => Object.fromEntries(head.map((name, i) => [name, row[i]])));
};

test("History, the ledger, the exports, notifications and the stream agree", async (t) => {
  const [trader, waiting] = traders.splice(0, 2);
  const towns = {
    title: "Towns",
    answers: { kind: "numeric", min: 0, max: 50, bins: 5 },
    range: { median: 25, low: 10, high: 40 },
    loading: 0,
  };
  const market = await openMarket(creator, { indicators: [...fourQuestions, towns] });
  const [, port, , , townsId] = market.questions;
  const limit = await order(waiting, market, 1, "above", 0.6, 50);
  const stream = await listen(server);
  t.after(() => stream.socket.terminate());
  await stream.subscribe({ channel: "events", marketId: market.id });
  const yes = await bet(trader, market, buy(market, 1, "YES", 5));
  const range = await bet(trader, market, buy(market, 4, { from: 12, to: 30 }, 2));
  await sell(trader, market, { questionId: townsId });

  const listed = (await trader.all(`${market.path}/bets`)).reverse();
  // The order buys NO until the log-odds are back at its limit.
  const logOdds = (p) => Math.log(p / (1 - p));
  const filled = listed[1].shares[0].shares[0];
  assertNear(filled, 10 * (logOdds(yes.indicators[1].probability) - logOdds(0.6)), 1e-5);
  const towned = (count) => [{ questionId: townsId, shares: [0, 0, count, count, 0, 0, 0] }];
  const answer = { from: 10, to: 30 };
  const expected = [
    {
      kind: "buy",
      questionId: port,
      answer: "YES",
      shares: [{ questionId: port, shares: [0, yes.shares] }],
    },
    {
      kind: "news",
      questionId: port,
      answer: "NO",
      shares: [{ questionId: port, shares: [filled, 0] }],
      orderId: limit.id,
    },
    { kind: "buy", questionId: townsId, answer, shares: towned(range.shares) },
    { kind: "sale", questionId: townsId, answer, shares: towned(-range.shares), sold: 1 },
  ].map(facts);
  assert.deepEqual(listed.map(facts), expected);
  for (const { items } of [
    await trader.get(`${market.path}/history`),
    await trader.get(`${market.path}/history/export?format=json`),
  ]) {
    assert.deepEqual(
      items.map(({ trade }) => trade && facts(trade)),
      [undefined, ...expected],
    );
  }
  const sent = () => stream.messages.filter(({ event }) => event === "bet" || event === "sale");
  await eventually(() => sent().length === 4);
  assert.deepEqual(sent().map(facts), expected);

  const lines = (await trader.all("/v1/me/ledger")).reverse().slice(1);
  assert.deepEqual(
    lines.map(facts),
    expected.filter(({ orderId }) => !orderId),
  );
  const [fill, reserved] = await waiting.all("/v1/me/ledger");
  assert.deepEqual(
    [facts(fill), fill.questionTitle, fill.amount, fill.cost],
    [expected[1], "Holds the port", 0, listed[1].amount],
  );
  assert.equal(reserved.orderId, limit.id);
  assert.deepEqual(facts((await waiting.get("/v1/me/notifications")).items[0].trade), expected[1]);

  const cells = ({ kind, answer, from, to, shares, orderId }) => [
    kind,
    answer,
    from,
    to,
    Number(shares),
    orderId,
  ];
  const rows = [
    ["buy", "YES", "", "", yes.shares, ""],
    ["news", "NO", "", "", filled, limit.id],
    ["buy", "", "10", "30", range.shares, ""],
    ["sale", "", "10", "30", -range.shares, ""],
  ];
  assert.deepEqual(
    rowsOf(await trader.get(`${market.path}/history/export`))
      .slice(1)
      .map(cells),
    rows,
  );
  assert.deepEqual(rowsOf(await waiting.get("/v1/me/bets/export")).map(cells), [rows[1]]);
});

test("History says when a bet on loadings moved the latent", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator, { liquidity: 1 });
  await bet(trader, market, drag(0.2));
  await bet(trader, market, { kind: "state", indicators: [{ index: 0, probability: 0.5 }] });
  const before = await trader.get(market.path);
  const indicators = before.indicators.map(({ loading }, index) => ({
    index,
    loading: loading / 2,
  }));
  const after = await bet(trader, market, { kind: "state", indicators });
  for (const [i, { probability }] of after.indicators.entries()) {
    assertNear(probability, before.indicators[i].probability);
  }
  const listed = await trader.all(`${market.path}/bets`);
  assert.deepEqual(
    listed.map(({ byLoadings }) => byLoadings),
    [true, undefined, undefined],
  );
  assert.ok(listed[0].after.sd < 0.6 * listed[0].before.sd);
});

test("orders on one price that oppose each other are matched once, and later bets refill neither", async () => {
  const [bull, bear, other] = traders.splice(0, 3);
  const market = await openMarket(creator);
  const up = await order(bull, market, 1, "below", 0.6, 100);
  const down = await order(bear, market, 1, "above", 0.4, 20);
  await eventually(async () => (await bear.all("/v1/me/orders"))[0].status === "spent");
  // At the older order's 60%, 20 credits buy 50 NO shares, and the other side pays 30.
  const matched = (await other.all(`${market.path}/bets`)).filter((one) => one.counterOrderId);
  assert.deepEqual(
    matched.map(({ orderId, counterOrderId, answer, amount }) => [
      orderId,
      counterOrderId,
      answer,
      Math.round(amount),
    ]),
    [
      [down.id, up.id, "NO", 20],
      [up.id, down.id, "YES", 30],
    ],
  );
  assert.ok(matched.every(({ before, after }) => before.probability === after.probability));
  const { betCount } = await other.get(market.path);
  for (let i = 0; i < 5; i++) await bet(other, market, buy(market, 0, "YES", 0.1));
  assert.equal((await other.get(market.path)).betCount, betCount + 5);
});

test("orders that pull against each other through the latent spend little on a small bet", async () => {
  const [bull, bear, other] = traders.splice(0, 3);
  const market = await openMarket(creator);
  await order(bull, market, 0, "below", 0.9, 400);
  await order(bear, market, 1, "above", 0.3, 400);
  const spent = async () =>
    (await other.get(`${market.path}/orders`)).items.reduce((sum, one) => sum + one.spent, 0);
  await bet(other, market, buy(market, 3, "YES", 0.01));
  const before = await spent();
  for (let i = 0; i < 10; i++) await bet(other, market, buy(market, 3, i % 2 ? "YES" : "NO", 0.01));
  assert.ok(before > 10 && (await spent()) - before < 0.5, `${before} and ${await spent()}`);
});

test("a bet against a provisional answer shows its surcharge, and a second correction takes an admin", async () => {
  const trader = traders.pop();
  const market = await openMarket(creator, {
    indicators: [0.3, 0.7, 0.5].map((probability, i) => ({
      title: `Q${i}`,
      probability,
      loading: 0.95,
    })),
  });
  const [question] = market.questions;
  assert.equal((await resolve(creator, question, "YES")).corrected, undefined);
  const small = await bet(trader, market, buy(market, 1, "NO", 0.001));
  assert.equal(small.surcharge, undefined);
  const place = () =>
    trader.post(
      `${market.path}/bets`,
      { move: buy(market, 1, "NO", 60) },
      { "Idempotency-Key": "far" },
    );
  const far = await place();
  assert.ok(far.surcharge > 0 && far.surcharge < far.stake);
  assert.deepEqual(await place(), far);
  const { holdings } = await trader.get(`${market.path}/position`);
  assert.equal(
    micros(holdings[0].value),
    micros((await sell(trader, market, { index: 1, dryRun: true })).cash),
  );

  assert.equal((await resolve(creator, question, "NO")).corrected, true);
  await assert.rejects(resolve(creator, question, "YES"), { code: "forbidden" });
  await assert.rejects(creator.post(`/v1/questions/${question}/withdraw`), { code: "forbidden" });
  assert.equal((await resolve(server.admin, question, "YES")).outcome, "YES");
});
