import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertNear,
  csvFile,
  likelihoodUnder,
  peakOf,
  range,
  sharedServer,
  signedUpShell,
  sum,
  words,
} from "./support.js";

const server = await sharedServer({ grant: 1000, admin: true });
const creator = await server.signUp();
await server.admin.post(`/v1/accounts/${creator.id}/grants`, { amount: 1e6 });

const questions = (probabilities, loading = 0.6) =>
  probabilities.map((probability, i) => ({ title: `Question ${i + 1}`, probability, loading }));
const open = (indicators, liquidity, latent) =>
  creator.post("/v1/markets", { title: "A market", liquidity, indicators, latent });
const fileOf = (indicators) =>
  csvFile([Object.keys(indicators[0]), ...indicators.map(Object.values)]);
const reload = (market) => creator.get(`/v1/markets/${market.id}`);

async function newBot() {
  const shell = await signedUpShell(server);
  const trade = (file, market, flags = "") => shell.json(["bot", file, market.id, ...words(flags)]);
  return { ...shell, trade };
}

test("on a lone question it bets to the price that Kelly's rule gives", async () => {
  const [price, belief, liquidity, bankroll] = [0.4, 0.7, 300, 250];
  const growth = (to) =>
    belief * Math.log1p((liquidity * Math.log(to / price)) / bankroll) +
    (1 - belief) * Math.log1p((liquidity * Math.log((1 - to) / (1 - price))) / bankroll);
  const best = peakOf(growth, price, belief);
  const market = await open(questions([price], 0), liquidity);
  const file = fileOf(questions([belief], 0));
  const bot = await newBot();

  const quote = await bot.trade(file, market, "--kelly 0.25 --dry-run");
  assert.equal((await reload(market)).version, market.version);
  const bet = await bot.trade(file, market, "--kelly 0.25");
  assert.equal(bet.stake, quote.stake);
  assert.equal(bet.move.kind, "news");
  const odds = (p) => p / (1 - p);
  assertNear(bet.shares, liquidity * Math.log(odds(best) / odds(price)), 0.1);
  assertNear((await reload(market)).indicators[0].probability, best, 1e-4);
  assertNear(bet.growth, growth(best), 1e-8);

  // It already holds what it wants.
  assert.equal((await bot.trade(file, market, "--kelly 0.25")).bet, false);
  assert.match((await bot.run(["bot", file, market.id, "--kelly", 0.25])).stdout, /^No bet/);
});

test("its growth is that of the whole joint belief, given the evidence", async () => {
  const opening = questions([0.3, 0.5, 0.6, 0.4, 0.7]);
  const market = await open(opening, 100);
  await creator.post(`/v1/questions/${market.indicators[4].questionId}/resolve`, { outcome: "NO" });
  // A file gives probabilities given the evidence.
  const joint = likelihoodUnder([...questions([0.6, 0.8, 0.5, 0.7], 0.7), opening[4]]);
  const given = (row) => joint([...row, 0]) / 0.3;
  const prices = range(4).map((i) => given(range(4).map((j) => (i === j ? 1 : ""))));
  const bot = await newBot();
  const bet = await bot.trade(fileOf(questions(prices, 0.7)), market);

  const { records } = await server.anonymous.get(`/v1/markets/${market.id}/position/records`, {
    Authorization: `Key ${bot.account.apiKey}`,
  });
  let [profit, growth] = [0, 0];
  for (const row of range(16).map((bits) => range(4).map((i) => (bits >> i) & 1))) {
    const outcomes = [...row, 0].map((yes) => (yes ? "YES" : "NO"));
    const { payout, paidIn } = await creator.post("/v1/calc/payout", { records, outcomes });
    assert.equal(paidIn, bet.stake);
    profit += given(row) * (payout - paidIn);
    growth += given(row) * Math.log1p((payout - paidIn) / 500);
  }
  assertNear(bet.expectedProfit, profit, 1e-4);
  assertNear(bet.growth, growth, 1e-6);
  assert.ok(growth > 0.01);
});

test("where shares are out, it judges by its file and by all that it holds", async () => {
  const market = await open(questions([0.3, 0.5, 0.6]), 100);
  const bot = await newBot();
  const other = await server.signUp();
  for (const [index, answer, amount] of [
    [0, "YES", 90],
    [1, "NO", 120],
  ]) {
    const move = { kind: "buy", index, answer, amount };
    await other.post(`/v1/markets/${market.id}/bets`, { move });
  }
  await bot.json(["bet", market.id, "--question", "Question 3", "--buy", "NO", "--amount", 60]);
  await bot.json(["bet", market.id, "--mean", 0.3]);

  const rows = range(8).map((bits) => range(3).map((i) => (bits >> i) & 1));
  const profits = async () => {
    const { records } = await server.anonymous.get(`/v1/markets/${market.id}/position/records`, {
      Authorization: `Key ${bot.account.apiKey}`,
    });
    const { balance } = await bot.json(["account", "show"]);
    const paid = rows.map((row) =>
      creator.post("/v1/calc/payout", { records, outcomes: row.map((x) => (x ? "YES" : "NO")) }),
    );
    return (await Promise.all(paid)).map(({ payout }) => balance + payout - 1000);
  };
  const [kinds, belief] = [new Set(), questions([0.35, 0.6, 0.7], 0.7)];
  const chances = rows.map(likelihoodUnder(belief));
  const mean = (valueAt) => sum(chances.map((chance, j) => chance * valueAt(j)));
  for (const flags of ["--budget 3", ""]) {
    const before = await profits();
    const bet = await bot.trade(fileOf(belief), market, flags);
    const after = await profits();
    kinds.add(bet.move.kind);
    assertNear(bet.bankroll, 500, 1e-6);
    assertNear(
      bet.expectedProfit,
      mean((j) => after[j] - before[j]),
      1e-4,
    );
    assertNear(
      bet.growth,
      mean((j) => Math.log((500 + after[j]) / (500 + before[j]))),
      1e-6,
    );
  }
  assert.deepEqual([...kinds], ["news", "state"]);
});

test("it leaves alone a market that shares have brought to its belief", async () => {
  const market = await open(questions([0.3, 0.5, 0.6]), 100);
  const move = { kind: "news", index: 0, probability: 0.8 };
  await (await server.signUp()).post(`/v1/markets/${market.id}/bets`, { move });
  const file = fileOf([{ title: "Question 1", probability: 0.8 }]);
  assert.equal((await (await newBot()).trade(file, market)).bet, false);
});

test("it knows how much it may bet against a provisional answer without a surcharge", async () => {
  const held = await sharedServer({ grant: 1000, grace: 3600 });
  const [owner, bot] = [await held.signUp(), await signedUpShell(held)];
  const indicators = questions([0.5, 0.5, 0.5], 0.9);
  const market = await owner.post("/v1/markets", { title: "A market", liquidity: 50, indicators });
  await owner.post(`/v1/questions/${market.indicators[2].questionId}/resolve`, { outcome: "YES" });
  const file = fileOf([{ title: "Question 1", probability: 0.3 }]);
  const bet = await bot.json(["bot", file, market.id, "--budget", 10]);
  assert.equal(bet.move.kind, "news");
  assert.equal(bet.surcharge, undefined);
  assertNear(bet.expectedProfit, 0.7 * bet.shares - bet.stake, 1e-4);
});

test("a rich bot makes the market its belief, and earns their divergence", async () => {
  const [before, belief] = [questions([0.3, 0.5, 0.6]), questions([0.5, 0.4, 0.8], 0.8)];
  const market = await open(before, 0.1);
  const bet = await (await newBot()).trade(fileOf(belief), market);
  (await reload(market)).indicators.forEach(({ probability, loading }, i) => {
    assertNear(probability, belief[i].probability, 1e-3);
    assertNear(loading, 0.8, 1e-3);
  });
  const [p, q] = [likelihoodUnder(before), likelihoodUnder(belief)];
  const rows = range(8).map((bits) => range(3).map((i) => (bits >> i) & 1));
  assertNear(bet.expectedProfit, 0.1 * sum(rows.map((x) => q(x) * Math.log(q(x) / p(x)))), 1e-6);
});

test("a small budget goes on shares of the most mispriced question, and a broad view on a drag", async () => {
  const even = range(30).map(() => 0.5);
  const market = await open(questions(even), 100);
  const bot = await newBot();
  const noisy = (centre) => even.map((_, i) => centre + (i % 2 ? 0.03 : -0.03));
  const lone = await bot.trade(
    fileOf(questions([0.9, ...noisy(0.5).slice(1)])),
    market,
    "--budget 5 --dry-run",
  );
  assert.deepEqual(
    [lone.move.kind, lone.move.questionId],
    ["news", market.indicators[0].questionId],
  );
  const broad = await bot.trade(fileOf(questions(noisy(0.62))), market, "--budget 40 --dry-run");
  assert.equal(broad.move.kind, "latent");
  assert.ok(lone.stake > 4.99 && lone.stake <= 5);
  assert.ok(broad.stake > 39.99 && broad.stake <= 40);
});

test("however often it runs, it stakes less than its bankroll", async () => {
  const market = await open(questions(range(20).map(() => 0.5)), 200);
  const file = fileOf(questions(range(20).map((i) => (i % 2 ? 0.99 : 0.01))));
  const bot = await newBot();
  let staked = 0;
  for (let run = 0; run < 4; ++run) staked += (await bot.trade(file, market, "--kelly 0.1")).stake;
  assert.ok(staked > 50 && staked < 100, `it staked ${staked}`);
});

test("it trades scenarios and numbers", async () => {
  const bot = await newBot();
  const scenarios = await open(
    range(3).map((i) => ({ title: `Question ${i + 1}`, probabilities: [0.8, 0.2] })),
    0.1,
    { kind: "classes", classes: ["War", "Peace"].map((name) => ({ name, weight: 0.5 })) },
  );
  const rows = [
    ["title", "probability if War", "probability if Peace"],
    ["Question 1", 0.9, 0.2],
  ];
  await bot.trade(
    csvFile([["#scenario", "War", 0.7], ["#scenario", "Peace", 0.3], ...rows]),
    scenarios,
  );
  assertNear((await reload(scenarios)).indicators[0].probability, 0.69, 1e-3);
  // A file that is silent on the weights, or on the scenarios, leaves them.
  await bot.trade(csvFile([rows[0], ["Question 2", 0.7, 0.3]]), scenarios);
  await bot.trade(
    csvFile([
      ["title", "probability"],
      ["Question 3", 0.4],
    ]),
    scenarios,
  );
  const { latent, indicators } = await reload(scenarios);
  assertNear(latent.classes[0].weight, 0.7, 1e-3);
  assertNear(indicators[2].probability, 0.4, 1e-3);
  assert.ok(indicators[2].probabilities[0] > indicators[2].probabilities[1] + 0.3);

  const answers = { kind: "numeric", min: 0, max: 100 };
  const numbers = await open(
    range(3).map((i) => ({
      title: `Number ${i}`,
      answers,
      range: { median: 50, low: 30, high: 70 },
    })),
    0.1,
  );
  await bot.trade(
    fileOf([{ title: "Number 1", min: 0, max: 100, median: 65, low: 55, high: 75 }]),
    numbers,
  );
  assertNear((await reload(numbers)).indicators[1].range.median, 65, 0.1);
});

test("a belief on independent factors is carried over to correlated ones", async () => {
  const belief = range(6).map((i) => ({
    title: `Question ${i + 1}`,
    probability: 0.3 + 0.1 * i,
    loadings: i % 2 ? [0.2, 0.7] : [0.7, 0.2],
  }));
  const market = await open(
    belief.map(({ title }, i) => ({
      title,
      probability: 0.5,
      loadings: i % 2 ? [0, 0.6] : [0.6, 0],
    })),
    0.1,
    { kind: "factors", factors: [{ name: "A" }, { name: "B" }], correlations: [0.5] },
  );
  const file = csvFile([
    ["title", "probability", "loading on A", "loading on B"],
    ...belief.map((row) => Object.values(row).flat()),
  ]);
  await (await newBot()).trade(file, market);
  const { latent, indicators } = await reload(market);
  const [[a, b], [c, d]] = indicators.map(({ loadings }) => loadings);
  assertNear(a * c + b * d + latent.correlations[0] * (a * d + b * c), 2 * 0.7 * 0.2, 2e-3);
  assertNear(indicators[5].probability, 0.8, 1e-3);
});

test("bad input is refused with its cause", async () => {
  const market = await open(questions([0.3, 0.5, 0.6]), 10);
  const bot = await newBot();
  const file = fileOf(questions([0.5, 0.5, 0.5]));
  await bot.refused(["bot", file, market.id, "--kelly", 2], /--kelly must be/);
  await bot.refused(["bot", file, market.id, "--budget", -1], /--budget/);
  await bot.refused(
    ["bot", fileOf(questions([0.5, 0.5, 0.5, 0.5])), market.id],
    /line 5: .* is not in this market/,
  );
  await creator.post(`/v1/markets/${market.id}/close`);
  await bot.refused(["bot", file, market.id], /none of the file's questions is open/);
});
