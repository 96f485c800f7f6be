// The stateless routes against the exchange's own answers, for every model family.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  assertAlike,
  assertNear,
  bet,
  drag,
  fourQuestions,
  micros,
  openMarket,
  settle,
  sharedApi,
} from "./harness.js";

const server = await sharedApi({ grant: 100_000 });
const [creator, trader, other] = [
  await server.signUp(),
  await server.signUp(),
  await server.signUp(),
];
const calc = (route, body) => server.anonymous.post(`/v1/calc/${route}`, body);
const liquidity = 10;
const news = { kind: "news", index: 0, probability: 0.8 };
const size = {
  title: "Size",
  answers: { kind: "numeric", min: 1, max: 1000, bins: 7, scale: "log" },
};
const range = (median) => ({ median, low: median / 3, high: median * 3 });

const families = {
  probit: {
    terms: { indicators: fourQuestions },
    moves: [drag(0.5, 0.9), news],
    given: { from: 0.5 },
    outcomes: ["YES", "NO", { probability: 0.25 }, "NO"],
  },
  "logit with a number": {
    terms: {
      latent: { link: "logit", mean: 2035, sd: 8 },
      indicators: [...fourQuestions.slice(0, 3), { ...size, range: range(30), loading: 0.7 }],
    },
    moves: [drag(2031, 7), { kind: "news", index: 3, range: range(60) }],
    given: { to: 2030 },
    outcomes: ["YES", "NO", "YES", 42],
  },
  factors: {
    terms: {
      latent: {
        kind: "factors",
        factors: [{ name: "Defence" }, { name: "Escalation" }],
        correlations: [0.3],
      },
      indicators: [
        [0.7, 0],
        [0.6, 0.2],
        [0.5, 0],
        [0, 0.7],
        [0.1, 0.6],
        [0, 0.5],
      ].map((loadings, i) => ({ title: `Q${i}`, probability: 0.3 + i / 10, loadings })),
    },
    moves: [
      { ...drag(0.5), factor: "Escalation", holdOthers: true },
      { kind: "cloud", correlations: [0.5] },
    ],
    given: { factor: 1, from: 0 },
    outcomes: ["YES", "NO", { probability: 0.25 }, "NO", "YES", "YES"],
  },
  scenarios: {
    terms: {
      latent: {
        kind: "classes",
        classes: [
          { name: "Holds", weight: 0.6 },
          { name: "Falls", weight: 0.4 },
        ],
      },
      indicators: [
        { title: "Capital", probabilities: [0.9, 0.2] },
        { title: "Port", probabilities: [0.8, 0.1] },
        { title: "Exile", probabilities: [0.1, 0.7] },
        { ...size, ranges: [range(10), range(100)] },
      ],
    },
    moves: [
      { kind: "weights", weights: [0.5, 0.5] },
      {
        kind: "scenario",
        name: "Stalemate",
        parent: 0,
        weight: 0.2,
        indicators: [{ index: 1, probability: 0.3 }],
      },
    ],
    given: { scenario: 1 },
    outcomes: ["YES", "NO", "NO", 2000],
  },
};

for (const [name, { terms, moves, given, outcomes }] of Object.entries(families)) {
  test(`${name}: bets, sales, analysis and payouts equal the exchange's`, async () => {
    const market = await openMarket(creator, terms);
    const start = micros(await trader.balance());
    const preview = await server.anonymous.post("/v1/market-previews", { ...terms, liquidity });
    assert.equal(preview.deposit, market.deposit);
    const records = [];
    let kept = terms;
    for (const [who, move] of [
      [trader, moves[0]],
      [other, moves[1]],
      [trader, { ...news, probability: 0.9 }],
    ]) {
      const { version, ...placed } = await bet(who, market, move, { detail: "prices", slip: true });
      const { record, state, ...quoted } = await calc("quote", {
        ...kept,
        liquidity,
        move,
        slip: true,
      });
      assertAlike(quoted, placed, 1e-9, `version ${version}`);
      if (who === trader) records.push(record);
      kept = { state };
    }

    for (const [route, body] of [
      ["signal-to-noise"],
      ["futures", { seed: 3, given }],
      ["conditional", { given }],
      ["total", { threshold: 2 }],
      ["what-if", { outcomes: [{ index: 3, outcome: outcomes[3] }] }],
    ]) {
      assertAlike(
        await calc(route, { ...kept, ...body }),
        await trader.call(body ? "POST" : "GET", `${market.path}/${route}`, body),
      );
    }
    const { paidIn, prospects, ...held } = await trader.get(`${market.path}/position`);
    const {
      holdings,
      moves: unsold,
      ...totals
    } = await calc("position", { ...kept, liquidity, records });
    assertAlike(totals, { paidIn, due: 0, ...prospects });
    const worth = (items) => items.map(({ shares, cost, value }) => [shares, cost, value]);
    assert.deepEqual(worth([...holdings, ...unsold]), worth([...held.holdings, ...held.moves]));
    assert.deepEqual([holdings.length, unsold.map(({ record }) => record)], [1, [0]]);
    for (const fraction of [0, 0.5, 1]) {
      const sale = { fraction, minCash: -1000 };
      const sold = await calc("sell", { ...kept, liquidity, records, ...sale });
      assert.equal(sold.cash, (await trader.post(`${market.path}/sell`, sale)).cash);
      records.push(sold.record);
      kept = { state: sold.state };
    }

    await settle(creator, market, outcomes);
    const paid = await calc("payout", { records, outcomes });
    assert.equal(micros(await trader.balance()) - start, micros(paid.payout) - micros(paid.paidIn));
  });
}

test("a platform's own ids name its questions", async () => {
  const indicators = fourQuestions.map((question, i) => ({ ...question, questionId: `own-${i}` }));
  const { state } = await calc("state", {
    indicators,
    changes: [{ questionId: "own-0", status: "closed" }],
  });
  const price = (questionId) =>
    calc("quote", { state, liquidity, move: { kind: "price", questionId, probability: 0.4 } });
  assertNear((await price("own-2")).indicators[2].probability, 0.4);
  const { record } = await price("own-2");
  const byId = { "own-3": "NO", "own-2": "YES", "own-1": "NO", "own-0": "YES" };
  assert.deepEqual(
    await calc("payout", { record, outcomes: { ...byId, later: "NO" } }),
    await calc("payout", { record, outcomes: ["YES", "NO", "YES", "NO"] }),
  );
  await assert.rejects(calc("payout", { record, outcomes: { ...byId, "own-1": undefined } }), {
    field: "outcomes.own-1",
  });
  await assert.rejects(price("own-0"), { code: "questionClosed" });
  await assert.rejects(price("2"), { field: "move.questionId" });
  assert.deepEqual(
    (await calc("watchlist", { state })).items.map(({ questionId }) => questionId).sort(),
    ["own-0", "own-1", "own-2", "own-3"],
  );
});

test("a record that is changed, cut short, or of another market is refused", async () => {
  const { record, state } = await calc("quote", {
    indicators: fourQuestions,
    liquidity,
    move: drag(1),
  });
  const outcomes = ["YES", "NO", "YES", "NO"];
  const changed = record.slice(0, 60) + (record[60] === "A" ? "B" : "A") + record.slice(61);
  for (const damaged of [
    changed,
    record.slice(0, -8),
    record.replace("record2", "record3"),
    state,
    "",
  ]) {
    await assert.rejects(calc("payout", { record: damaged, outcomes }), {
      code: "damagedRecord",
      field: "record",
    });
  }
  await assert.rejects(calc("payout", { record, outcomes: outcomes.slice(1) }), {
    field: "outcomes",
  });
  const elsewhere = await calc("state", { indicators: fourQuestions.slice(1) });
  await assert.rejects(calc("sell", { state: elsewhere.state, liquidity, records: [record] }), {
    code: "damagedRecord",
  });
});

test("a sale's record pays only together with the bet's", async () => {
  const made = await calc("quote", { indicators: fourQuestions, liquidity, move: drag(1) });
  const sale = await calc("sell", { state: made.state, liquidity, records: [made.record] });
  for (const outcome of ["YES", "NO"]) {
    const pay = (...records) => calc("payout", { records, outcomes: Array(4).fill(outcome) });
    await assert.rejects(pay(sale.record), { field: "records" });
    await assert.rejects(pay(sale.record, made.record), { field: "records" });
    assert.equal((await pay(made.record, sale.record)).payout, 0);
  }
  // Without the second bet, the first does not cover what the sale returned.
  const more = await calc("quote", { state: made.state, liquidity, move: drag(2) });
  const records = [made.record, more.record];
  const both = await calc("sell", { state: more.state, liquidity, records });
  const outcomes = ["YES", "YES", "YES", "NO"];
  await assert.rejects(calc("payout", { records: [made.record, both.record], outcomes }), {
    field: "records",
  });
});

test("records that are out of order, repeated, missing or of a like market are refused", async () => {
  let { state } = await calc("state", { indicators: fourQuestions });
  const states = [];
  async function trade(route, body) {
    const made = await calc(route, { state, liquidity, ...body });
    states.push((state = made.state));
    return made.record;
  }
  const first = await trade("quote", { move: drag(0.5) });
  const anothers = await trade("quote", { move: news });
  const second = await trade("quote", { move: drag(0.2, 0.8) });
  const half = await trade("sell", { records: [first, second], fraction: 0.5, minCash: -100 });
  const netted = await trade("sell", { records: [first, second, half], fraction: 0 });
  const alike = await calc("quote", {
    indicators: [...fourQuestions].reverse(),
    liquidity,
    move: drag(1),
  });
  const outcomes = ["YES", "NO", "YES", "NO"];
  const routes = {
    sell: { state, liquidity, minCash: -100 },
    position: { state, liquidity },
    payout: { outcomes },
  };
  for (const [route, body] of Object.entries(routes)) {
    await calc(route, { ...body, records: [first, second, half, netted] });
    for (const records of [
      [second, first],
      [first, first],
      [first, half, second],
      [second, half],
      [first, anothers, second, half],
      [first, second, netted],
      [first, second, half, netted, netted],
      [alike.record, second],
    ]) {
      await assert.rejects(calc(route, { ...body, records }), { field: "records" });
    }
  }
  for (const wrong of [states[1], alike.state]) {
    const sale = { state: wrong, liquidity, records: [first, second] };
    await assert.rejects(calc("sell", sale), { field: "state" });
  }
});

test("values kept from format 1 still pay what the reference says", async () => {
  // The second market of vectors.json after its first bet, at a liquidity of 1.
  const { record, state } = JSON.parse(readFileSync(new URL("kept-1.json", import.meta.url)));
  const { payout } = await calc("payout", { record, outcomes: ["YES", "YES", "NO", "NO"] });
  assertNear(payout, 0.6630643856 + 0.1301053109, 2e-6);
  assertNear((await calc("state", { state })).indicators[0].probability, 0.8223610861);
  const more = await calc("quote", { state, liquidity: 1, move: drag(1) });
  const sale = { state: more.state, liquidity: 1, records: [record, more.record] };
  assertNear((await calc("sell", sale)).cash, 0.6630643856 + more.stake, 1e-5);
});
