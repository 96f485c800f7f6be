import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import {
  dateOf,
  electionDay,
  electionFlags,
  historyRows,
  inventPolls,
  margins,
  pollRows,
} from "./election.js";
import {
  assertNear,
  assertRefused,
  csvFile,
  lavex,
  lavexJson,
  normalCdf,
  peakOf,
  publicData,
  scratchFolder,
  solve,
  sum,
  words,
} from "./support.js";

// As docs/modellers/polls.md gives them.
const biasVariance = (0.04 ** 2 * Math.PI) / 2;
const dailyVariance = 0.003 ** 2;
const varianceOf = ({ margin, size }) =>
  (1 - margin ** 2) / (0.9 * size) + 0.07 ** 2 - 0.035 ** 2 - biasVariance;

const forecast = async (polls, history, flags = "") =>
  (await lavexJson(["polls", ...electionFlags(polls, history), ...words(flags)])).forecasts;
const inState = (forecasts, name) => forecasts.find(({ state }) => state.toLowerCase() === name);
const eve = dateOf(electionDay - 1);

test("the average weighs the last 14 days by sample size", async () => {
  const polls = [
    [24, 5000, -0.3],
    [23, 400, 0.2],
    [10, 1200, -0.04],
    [9, 5000, 0.5],
  ].map(([ago, size, margin]) => ({ state: "North", day: electionDay - ago, size, margin }));
  const [north] = await forecast(
    polls,
    null,
    `--model average --as-of ${dateOf(electionDay - 10)}`,
  );
  assertNear(north.margin, 0.02, 1e-12);
  // The two polls' weighted scatter is 0.0108, and their squared weights sum to 0.625.
  const common = biasVariance + 10 * dailyVariance;
  assertNear(north.sd ** 2, common + (0.0108 * 0.625) / 0.375, 1e-12);
  assertNear(north.loading, Math.sqrt(common / 2) / north.sd, 1e-12);
  assertNear(north.probability, normalCdf(north.margin / north.sd), 1e-12);
});

// Generalized least squares on a state's whole covariance matrix, with a flat prior on its start.
function denseModel(polls, drift, variance) {
  const first = Math.min(...polls.map(({ day }) => day));
  const shared = (day) => polls.map((other) => variance * (Math.min(day, other.day) - first));
  const matrix = polls.map((poll, i) =>
    shared(poll.day).map((x, j) => x + (i === j) * varianceOf(poll)),
  );
  const values = polls.map(({ day, margin }) => margin - drift * (day - first));
  const dot = (left, right) => sum(left.map((value, i) => value * right[i]));
  const { solution: weights, logDeterminant } = solve(
    matrix,
    values.map(() => 1),
  );
  const start = dot(weights, values) / sum(weights);
  const residuals = values.map((value) => value - start);
  const { solution } = solve(matrix, residuals);
  return {
    logLikelihood: -(dot(residuals, solution) + logDeterminant + Math.log(sum(weights))) / 2,
    margin: start + drift * (electionDay - first) + dot(shared(electionDay), solution),
  };
}

test("the Kalman filter and EM agree with maximum likelihood on the whole covariance", async () => {
  const polls = inventPolls({ count: 60, step: 0.02 });
  const states = ["East", "North", "South", "West"].map((name) =>
    polls.filter(({ state }) => state === name),
  );
  const height = (drift, variance) =>
    sum(states.map((own) => denseModel(own, drift, variance).logLikelihood));
  // The height is a parabola in the drift.
  const driftFor = (variance) => {
    const [below, at, above] = [-0.01, 0, 0.01].map((drift) => height(drift, variance));
    return (0.005 * (below - above)) / (below - 2 * at + above);
  };
  const variance = Math.exp(peakOf((x) => height(driftFor(Math.exp(x)), Math.exp(x)), -12, -5));
  assert.ok(variance > 5 * dailyVariance);
  (await forecast(polls, null, "--model kalman")).forEach(({ margin }, s) =>
    assertNear(margin, denseModel(states[s], driftFor(variance), variance).margin, 1e-6),
  );
});

test("the Kalman models keep their limits", async () => {
  const polls = inventPolls().map((poll) => ({ ...poll, margin: 5 * margins[poll.state] }));
  const asOf = `--as-of ${dateOf(electionDay - 30)}`;
  const plain = await forecast(polls, null, `--model kalman ${asOf}`);
  const improved = await forecast(polls, null, `--model improved-kalman ${asOf}`);
  const extremes = (forecasts) =>
    ["south", "north"].map((name) => inState(forecasts, name).probability);
  assert.deepEqual([...extremes(plain), ...extremes(improved)], [0.01, 0.99, 0.02, 0.98]);
  // These polls never move, so only the floor can add 30 days of diffusion.
  assert.ok(improved[0].sd ** 2 > plain[0].sd ** 2 + 30 * dailyVariance);
});

test("a pollster's lean, learnt elsewhere, is taken off a state that only it polls", async () => {
  const polls = inventPolls({ count: 400, houses: [0.1, -0.025, -0.025, -0.025, -0.025] });
  polls.push({ state: "Isles", day: electionDay - 1, pollster: 0, size: 900, margin: 0.4 });
  const isles = async (model) =>
    inState(await forecast(polls, null, `--model ${model}`), "isles").margin;
  assertNear(await isles("kalman"), 0.4, 0.005);
  assertNear(await isles("improved-kalman"), 0.3, 0.02);
  assertNear(await isles("hierarchical"), 0.3, 0.02);
});

test("without polls, a state has 70% of the last election and 30% of the one before", async () => {
  const early = await forecast(inventPolls(), historyRows(), "--model all --as-of 2030-01-01");
  assert.equal(early.length, 20);
  for (const { state, margin } of early) {
    const name = Object.keys(margins).find((key) => key.toUpperCase() === state.toUpperCase());
    assertNear(margin, margins[name] + 0.7 * 0.02 - 0.3 * 0.05, 1e-9);
  }
});

test("the hierarchy carries most of a swing to an unpolled state, less a known bias", async () => {
  const polls = inventPolls({ count: 400 }).map((poll) => ({
    ...poll,
    margin: margins[poll.state] + 0.1,
  }));
  const history = historyRows({ 2026: 0 });
  const swing = async (flags) =>
    inState(await forecast(polls, history, flags), "isles").margin - 0.3;
  // The prior's variances are 0.01 each, and four states measure the swing.
  const believed = 0.01 / (0.01 + biasVariance / 2 + (0.01 + biasVariance / 2) / 4);
  assertNear(await swing(""), 0.1 * believed, 0.001);
  assertNear(await swing("--bias 0.1"), 0, 0.001);
});

test("nothing dated after a forecast changes it", async () => {
  const polls = inventPolls({ houses: [0.03, 0, -0.02], step: 0.01 });
  const today = electionDay - 20;
  const flags = `--model all --as-of ${dateOf(today)}`;
  const numbers = (rows) => rows.map((row) => [row.probability, row.margin, row.sd, row.loading]);
  const known = await forecast(
    polls.filter(({ day }) => day <= today),
    historyRows({ 2022: -0.05, 2026: 0.02 }),
    flags,
  );
  const wild = polls.map((poll) => (poll.day > today ? { ...poll, margin: -0.9 } : poll));
  const all = await forecast(
    wild,
    historyRows({ 2022: -0.05, 2026: 0.02, 2030: -0.5, 2034: 0.4 }),
    flags,
  );
  assert.deepEqual(numbers(all), numbers(known));
  assert.deepEqual([all[0].outcome, known[0].outcome], ["NO", undefined]);
});

test("a nominee's votes count on any party's line", async () => {
  const history = [...historyRows({ 2026: 0 }), [2026, "ISLES", "Fern", "Bell 2026", 30_000]];
  assertNear(
    inState(await forecast(inventPolls(), history, "--model average"), "isles").margin,
    0,
    1e-12,
  );
});

test("columns are named by flags, and shares may be fractions", async () => {
  const polls = inventPolls();
  const rows = pollRows(polls).map((row, at) =>
    at ? [...row.slice(0, 4), row[4] / 100, row[5] / 100] : words("area closed firm people yes no"),
  );
  const { forecasts } = await lavexJson([
    ...["polls", csvFile(rows), "--question", "Does {state} say yes?"],
    ...words("--state area --end-date closed --pollster firm --sample-size people"),
    ...words(`--for yes --against no --election ${dateOf(electionDay)}`),
  ]);
  assert.equal(forecasts[0].title, "Does East say yes?");
  (await forecast(polls)).forEach(({ margin }, s) => assertNear(forecasts[s].margin, margin, 1e-9));
});

test("bad input is refused with its cause", async () => {
  const [poll] = inventPolls();
  for (const [polls, history, flags, pattern] of [
    [
      [poll],
      null,
      "--model magic",
      /--model must be average, hierarchical, improved-kalman, kalman, or all/,
    ],
    [[poll], null, "--as-of 2031-01-01", /--as-of must not be after the election/],
    [[poll], null, "--as-of 2030-01-01", /no state has a poll by 2030-01-01/],
    [[poll], null, `--as-of 2030-10-01 --from ${eve}`, /--from must be/],
    [[poll], null, "--for cole", /--for: there is no column "cole"/],
    [[poll], null, "--question Who?", /must hold \{state\}/],
    [[{ ...poll, margin: 2 }], null, "", /line 2: ames "135" is not a share/],
    [[{ ...poll, size: 0 }], null, "", /line 2: samplesize "0"/],
    [[poll], historyRows(), "--for-party Ash", /no row of the history has the party "Ash"/],
    [
      [{ ...poll, state: "N" }],
      historyRows(),
      "",
      /polls name states like "N", and the history like "EAST"/,
    ],
  ]) {
    await assertRefused(["polls", ...electionFlags(polls, history), ...words(flags)], pattern);
  }
});

const polls2016 = publicData("election-2016/fivethirtyeight_2016_polls_timeseries.csv");
const votes = publicData("election-2016/mit_president_state_1976_2020.csv");

test("the 2016 back-test runs through lavex score", { skip: polls2016.skip }, async () => {
  const output = join(scratchFolder(), "eve.csv");
  const { status } = await lavex([
    ...["polls", polls2016.path, "--history", votes.path, "--output", output],
    ...words("--for rawpoll_clinton --against rawpoll_trump --election 2016-11-08"),
    ...words("--for-party DEMOCRAT --against-party REPUBLICAN --model all --as-of 2016-11-07"),
  ]);
  assert.equal(status, 0);
  const { forecasters } = await lavexJson([
    ...["score", output],
    ...words("--forecast probability --outcome outcome --forecaster model --event state"),
  ]);
  assert.equal(forecasters.length, 4);
  for (const { name, events, brier, baseRateBrier } of forecasters) {
    assert.equal(events, 51);
    // Clinton won 21 contests.
    assertNear(baseRateBrier, (21 / 51) * (30 / 51), 1e-12);
    assert.ok(brier < baseRateBrier / 2, `${name} has a Brier score of ${brier}`);
  }
});
