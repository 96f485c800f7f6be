// Multiple choice in `lavex fit` and `lavex bot`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import {
  assertNear,
  assertRefused,
  csvFile,
  lavexJson,
  normalCdf,
  normalDensity,
  normalQuantile,
  peakOf,
  range,
  scratchFolder,
  seededRandom,
  sharedServer,
  signedUpShell,
  sum,
} from "./support.js";

const server = await sharedServer({ grant: 10_000 });
const shell = await signedUpShell(server);
const names = ["Rye", "Oats", "None", "Barley"];
const cuts = [-0.8, 0, 0.5];
const loadings = [0.8, 0.7, -0.6, 0.75];

// Three yes/no questions and a choice that follow one latent. Every tenth choice is blank.
const { normal } = seededRandom(3);
const rows = range(2000).map((row) => {
  const latent = normal();
  const values = loadings.map((own) => own * latent + Math.sqrt(1 - own ** 2) * normal());
  const crop = names[cuts.filter((cut) => cut < values[3]).length];
  return [...values.slice(0, 3).map((value) => Number(value > 0.2)), row % 10 === 0 ? "" : crop];
});
const cases = csvFile([["a", "b", "c", "crop"], ...rows]);

async function fitAndOpen(...flags) {
  const output = join(scratchFolder(), "market.csv");
  const fit = await lavexJson(["fit", cases, "--choice", "crop", "--output", output, ...flags]);
  assert.deepEqual([fit.converged, fit.warnings], [true, []]);
  return { fit, market: await shell.json(["market", "create", output, "--subsidy", 10]) };
}

// The data's log-likelihood. A node has a weight and, by question, each answer's probability.
function logLikelihood(nodes, levels) {
  const chance = (answers, x, i) => (x === "" ? 1 : answers[i][i === 3 ? levels.indexOf(x) : x]);
  const likelihood = (row) =>
    sum(nodes.map(([weight, answers]) => row.reduce((p, x, i) => p * chance(answers, x, i), weight)));
  return sum(rows.map((row) => Math.log(likelihood(row))));
}

// The graded response model, by the trapezoid rule.
function gradedNodes(indicators) {
  const models = indicators.map(({ probability, distribution, loading }) => {
    const prices = distribution ?? [1 - probability, probability];
    const edges = range(prices.length - 1).map((c) => normalQuantile(sum(prices.slice(0, c + 1))));
    return (z) => {
      const below = edges.map((edge) => normalCdf((edge - loading * z) / Math.sqrt(1 - loading ** 2)));
      return [...below, 1].map((upTo, c) => upTo - (below[c - 1] ?? 0));
    };
  });
  return range(61).map((k) => {
    const z = k * 0.2 - 6;
    return [0.2 * normalDensity(z), models.map((model) => model(z))];
  });
}

test("a choice is ordered along the latent, and fitted at the maximum", async () => {
  const { fit, market } = await fitAndOpen();
  const { answers, loading, distribution } = fit.indicators[3];
  const isAligned = loading * fit.indicators[0].loading > 0;
  assert.deepEqual(answers.levels, isAligned ? names : [...names].reverse());
  assertNear(Math.abs(loading), loadings[3], 0.05);
  assert.equal(fit.parameters, 3 * 2 + 4);
  assertNear(fit.logLikelihood, logLikelihood(gradedNodes(fit.indicators), answers.levels), 0.01);

  const shifted = (by) => distribution.map((price, c) => price + [0, by, -by, 0][c]);
  for (const by of [0.005, -0.005]) {
    for (const change of [{ loading: loading + 2 * by }, { distribution: shifted(by) }]) {
      const nearby = [...fit.indicators.slice(0, 3), { ...fit.indicators[3], ...change }];
      assert.ok(logLikelihood(gradedNodes(nearby), answers.levels) < fit.logLikelihood);
    }
  }
  distribution.forEach((price, c) => assertNear(market.indicators[3].distribution[c], price, 1e-6));
});

test("scenarios each get a distribution", async () => {
  const { fit, market } = await fitAndOpen("--classes", 2);
  const { levels } = fit.indicators[3].answers;
  const nodes = fit.latent.classes.map(({ weight }, k) => [
    weight,
    fit.indicators.map(
      ({ probabilities: yes, distributions }) => distributions?.[k] ?? [1 - yes[k], yes[k]],
    ),
  ]);
  assertNear(fit.logLikelihood, logLikelihood(nodes, levels), 1e-4);
  assert.equal(fit.parameters, 1 + 2 * (3 + 3));
  levels.forEach((level, c) => {
    const frequency = rows.filter((row) => row[3] === level).length / 1800;
    assertNear(market.indicators[3].distribution[c], frequency, 0.01);
  });
});

test("a choice needs three answers", async () => {
  await assertRefused(["fit", cases, "--choice", "a"], /"a" needs three or more different answers/);
});

const beliefFile = (...lines) =>
  csvFile([["title", "choices", "distribution", "probability"], ...lines]);

test("the bot backs a choice by Kelly's rule, whatever the order of its answers", async () => {
  const [liquidity, bankroll] = [300, 250];
  const opening = beliefFile(["Who wins?", "Ann|Bo|Cy", "0.5|0.3|0.2"]);
  const market = await shell.json(["market", "create", opening, "--liquidity", liquidity]);
  // Ann and Cy keep their odds against each other, so this is a bet on Bo alone.
  const belief = beliefFile(["Who wins?", "cy|ann|bo", "0.1|0.25|0.65"]);
  const growth = (to) =>
    0.65 * Math.log1p((liquidity * Math.log(to / 0.3)) / bankroll) +
    0.35 * Math.log1p((liquidity * Math.log((1 - to) / 0.7)) / bankroll);
  const best = peakOf(growth, 0.3, 0.65);

  const bot = await signedUpShell(server);
  const bet = await bot.json(["bot", belief, market.id, "--kelly", 0.025]);
  assert.equal(bet.move.kind, "news");
  assertNear(bet.indicators[0].distribution[1], best, 1e-4);
  assertNear(bet.growth, growth(best), 1e-6);
  await bot.refused(
    ["bot", beliefFile(["Who wins?", "Ann|Bo|Di", "0.5|0.3|0.2"]), market.id],
    /line 2: the question's answer "Cy" is missing/,
  );
});

test("the bot holds a distribution and a probability together", async () => {
  const rowsWith = (prices) =>
    beliefFile(["Who wins?", "Ann|Bo|Cy", prices], ["Rain", "", "", 0.4], ["Hail", "", "", 0.2]);
  const market = await shell.json(["market", "create", rowsWith("0.5|0.3|0.2"), "--liquidity", 1]);
  const bot = await signedUpShell(server);
  assert.equal((await bot.json(["bot", rowsWith("0.5|0.3|0.2"), market.id])).bet, false);
  // With so large a bankroll, its bets take the market to its belief.
  const trade = () => bot.json(["bot", rowsWith("0.1|0.2|0.7"), market.id]);
  for (let turn = 0; turn < 8 && (await trade()).bet; ++turn);
  const [winner, rain] = (await bot.json(["market", "show", market.id])).indicators;
  assertNear(winner.distribution[2], 0.7, 0.01);
  assertNear(rain.probability, 0.4, 0.01);
});
