// `lavex learn` and `lavex predict`. tests/learn checks the methods one by one.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  assertNear,
  assertRefused,
  lavex,
  lavexJson,
  publicData,
  scratchFile,
  scratchFolder,
  sharedServer,
  signedUpShell,
} from "../cli/support.js";

// These tests are statistical: a few seeds in a hundred would fail, so the seeds are fixed.
function randomOf(name) {
  let drawn = 0;
  const uniform = () =>
    (createHash("md5").update(`${name} ${drawn++}`).digest().readUInt32BE() + 0.5) / 2 ** 32;
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal, below: (count) => Math.floor(count * uniform()) };
}

const logistic = (x) => 1 / (1 + Math.exp(-x));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const brierOf = (rows, forecast) =>
  sum(rows.map((row, at) => (forecast(row, at) - row.won) ** 2)) / rows.length;
const dateOf = (day) => new Date(day * 86_400_000).toISOString().slice(0, 10);
const words = (text) => text.split(" ").filter(Boolean);
const newPath = (name = "model") => join(scratchFolder(), name);
const chosenOf = (report) => report.models.find(({ name }) => name === report.best);

function fileOf(rows) {
  const columns = Object.keys(rows[0]);
  const lines = [columns, ...rows.map((row) => columns.map((name) => row[name]))];
  return scratchFile("events.csv", lines.map((cells) => `${cells.join(",")}\n`).join(""));
}

/** Four rows a day. `truth` is the chance of `won`. */
function eventsOf(count, logOdds) {
  const random = randomOf("s0");
  return Array.from({ length: count }, (_, at) => {
    const [a, b, c] = [0, 0, 0].map(() => Number((4 * random.uniform() - 2).toFixed(3)));
    const row = { date: dateOf(at >> 2), a, b, c, kind: ["red", "green", "blue"][random.below(3)] };
    const truth = logistic(logOdds(row, at));
    return { ...row, truth, won: Number(random.uniform() < truth) };
  });
}

const learnArgs = (rows, flags = "") => [
  "learn",
  fileOf(rows),
  "--outcome",
  "won",
  ...words(flags),
];
const learn = (rows, flags) => lavexJson(learnArgs(rows, flags));
const predict = (model, rows, flags = "") =>
  lavexJson(["predict", model, fileOf(rows), ...words(flags)]);

const linear = eventsOf(1000, ({ a, kind }) => 1.5 * a + (kind === "red" ? 1.5 : -0.5));
const quick = "--models logistic --ignore truth";

test("on 20,000 nonlinear rows it comes within 0.005 of the truth, and predict agrees", async () => {
  const rows = eventsOf(20_000, ({ a, b, c, kind }) => a * b + Math.sin(2 * c) + (kind === "red"));
  const model = newPath();
  const report = await learn(rows, `--ignore truth --trials 1 --folds 1 --output ${model}`);
  const tested = rows.slice(16_000);
  assert.deepEqual(
    report.parts.map((part) => part.rows),
    [9600, 4000, 2400, 4000],
  );
  assert.deepEqual(
    report.models.map(({ name }) => name),
    words("logistic forest boosting leafwise network"),
  );
  assertNear(
    chosenOf(report).brier,
    brierOf(tested, (row) => row.truth),
    0.005,
  );
  assert.deepEqual(report.leaks, []);

  const { forecasts, drift } = await predict(model, tested);
  assertNear(
    brierOf(tested, (_, at) => forecasts[at].probability),
    chosenOf(report).brier,
    1e-12,
  );
  assert.deepEqual(drift, []);
});

const nfl = publicData("forecasts/nfl_games.csv");
test("the NFL from 2010 on", { skip: nfl.skip }, async () => {
  const flags = "--outcome result1 --order date --baseline elo_prob1 --test-from 2010-08-01";
  const report = await lavexJson(["learn", nfl.path, ...words(flags), "--trials", "2"]);
  assert.equal(chosenOf(report).rows, 2930);
  assert.ok(chosenOf(report).brier <= 0.22, String(chosenOf(report).brier));
  assertNear(report.baseline.brier, 0.21959, 5e-6);
  assert.deepEqual(report.leaks, ["score1", "score2"]);
});

test("the simpler model is preferred, and it says when nothing beats the baseline", async () => {
  const report = await learn(linear, "--baseline truth --ignore truth --trials 2");
  assert.equal(report.best, "logistic");
  assertNear(
    report.baseline.brier,
    brierOf(linear.slice(800), (row) => row.truth),
  );
  assert.match(report.findings.join(" "), /It beats the base rate.* Nothing beats the baseline/);
  assert.deepEqual(
    report.importance.slice(0, 2).map(({ feature }) => feature),
    ["a", "kind"],
  );
  assert.equal(report.comparisons.length, 5 * 2 + 10);
});

test("the same seed gives the same model, whatever the order of the days", async () => {
  const saved = async (rows, flags) => {
    const model = newPath();
    await learn(rows, `--ignore truth --trials 2 --output ${model} ${flags}`);
    return readFileSync(model, "utf8");
  };
  const newestFirst = [...linear].sort((x, y) => y.date.localeCompare(x.date));
  for (const family of ["forest", "leafwise", "network"]) {
    const first = await saved(linear, `--models ${family}`);
    assert.ok(first === (await saved(newestFirst, `--models ${family}`)), family);
    assert.ok(first !== (await saved(linear, `--models ${family} --seed 2`)), family);
  }
});

test("the test part has no say in the model", async () => {
  const flipped = linear.map((row, at) => (at < 800 ? row : { ...row, a: 9, won: 1 - row.won }));
  const [one, other] = [newPath(), newPath()];
  await learn(linear, `--ignore truth --trials 1 --output ${one}`);
  await learn(flipped, `--ignore truth --trials 1 --output ${other}`);
  assert.ok(readFileSync(one, "utf8") === readFileSync(other, "utf8"));
});

test("columns that give the outcome away are named, and left out unless kept", async () => {
  const random = randomOf("leaks");
  const rows = linear.map((row) => {
    const open = 100 + 50 * random.uniform();
    const home = random.below(6);
    return {
      ...row,
      status: row.won ? "paid" : "void",
      paidOn: row.won ? random.below(300) : "",
      open,
      close: open + (row.won ? 1 : -1) * random.uniform(),
      home: `T${home}`,
      winner: `T${(home + (row.won ? 0 : 1 + random.below(5))) % 6}`,
    };
  });
  const report = await learn(rows, `${quick} --ratio close,open`);
  assert.deepEqual(report.leaks, words("status paidOn home winner close open"));
  assert.ok(chosenOf(report).brier > 0.1);
  const insisted = await learn(rows, `${quick} --keep status`);
  assert.ok(insisted.leaks.includes("status"));
  assert.ok(chosenOf(insisted).brier < 0.01);
});

test("products help, and constant, repeated and useless columns are dropped", async () => {
  const rows = eventsOf(2000, ({ a, b }) => 2 * a * b + a).map((row, at) => ({
    ...row,
    one: 1,
    copy: row.a,
    id: `row${at}`,
  }));
  const report = await learn(rows, `${quick} --product a,b`);
  assert.equal(report.importance[0].feature, "a * b");
  assertNear(
    chosenOf(report).brier,
    brierOf(rows.slice(1600), (row) => row.truth),
    0.005,
  );
  const reasons = Object.fromEntries(report.dropped.map((own) => [own.feature, own.reason]));
  assert.deepEqual(
    [reasons.one, reasons.copy, reasons.c],
    ["is constant", "repeats a", "does not help"],
  );
  assert.match(reasons.id, /no value that repeats/);
});

test("a sliding window forgets what an expanding one keeps", async () => {
  const rows = eventsOf(1000, ({ a }, at) => (at < 400 ? -2 : 2) * a);
  const brier = async (flags) =>
    chosenOf(await learn(rows, `${quick} --calibration none ${flags}`)).brier;
  assert.ok((await brier("")) > 0.24);
  assert.ok((await brier("--sliding 200")) < 0.16);
  assert.ok((await brier("--half-life 10")) < 0.16);
});

test("the model carries each team's history into new games", async () => {
  const random = randomOf("games");
  const strengths = Array(10).fill(0);
  const games = Array.from({ length: 1500 }, (_, day) => {
    const home = random.below(10);
    const away = (home + 1 + random.below(9)) % 10;
    const [made, lost] = [home, away].map((team) => {
      strengths[team] = 0.97 * strengths[team] + 0.3 * random.normal();
      return strengths[team] + random.normal();
    });
    return { date: dateOf(day), home: `T${home}`, away: `T${away}`, made, lost, won: made > lost };
  });
  const model = newPath();
  const past = games.slice(0, -1);
  const plain = await learn(past, "--models logistic");
  const trailed = await learn(
    past,
    `--models logistic --group home,away --trail made,lost --output ${model}`,
  );
  assert.deepEqual(trailed.leaks, ["made", "lost"]);
  assert.ok(chosenOf(trailed).brier < chosenOf(plain).brier - 0.03);

  const { date, home, away } = games.at(-1);
  const alone = await predict(model, [{ date, home: home.toLowerCase(), away }]);
  const afterAll = await predict(model, games);
  assertNear(alone.forecasts[0].probability, afterAll.forecasts.at(-1).probability, 1e-12);
});

test("predict explains each row, and reports new inputs, drift and changed columns", async () => {
  const model = newPath();
  await learn(linear, `--models boosting --ignore truth --calibration isotonic --output ${model}`);
  const rows = [
    { ...linear[0], a: 7 },
    { ...linear[1], kind: "pink" },
    { ...linear[2], a: "NA" },
    linear[3],
  ];
  const { forecasts, notes } = await predict(model, rows, "--explain");
  for (const { probability, explanation } of forecasts) {
    const { base, features, calibration } = explanation;
    assertNear(logistic(base + sum(features.map(({ value }) => value)) + calibration), probability);
  }
  assert.deepEqual(
    forecasts.map(({ outside }) => outside),
    [["a"], ["kind"], ["a"], []],
  );
  assert.match(notes[0], /^line 2: a is outside its training range, -1\.9\d+ to 1\.9\d+$/);

  const shifted = await predict(
    model,
    linear.slice(0, 200).map((row) => ({ ...row, a: Math.abs(row.a) })),
  );
  assert.deepEqual(
    shifted.drift.map(({ feature }) => feature),
    ["a"],
  );

  const renamed = linear.slice(0, 4).map(({ a, ...rest }) => ({ ...rest, lead: a }));
  await assertRefused(["predict", model, fileOf(renamed)], /there is no column "a"/);
  assert.equal(
    (await predict(model, renamed, "--column a=lead")).forecasts[3].probability,
    forecasts[3].probability,
  );
  await assertRefused(
    ["predict", model, fileOf([{ ...linear[0], a: "high" }])],
    /line 2: a "high" is not a number/,
  );

  const text = readFileSync(model, "utf8");
  for (const damaged of [
    text.slice(0, -50),
    text.replace(/"trees":\[\[\[([^,]+),\d+/, '"trees":[[[$1,999'),
  ]) {
    await assertRefused(["predict", scratchFile("model", damaged), fileOf(rows)], /is damaged/);
  }
  const newer = scratchFile("model", text.replace('"lavexModel":1', '"lavexModel":2'));
  await assertRefused(["predict", newer, fileOf(rows)], /format 2/);
});

test("--against replaces the model in use only with one that is better beyond chance", async () => {
  const model = newPath();
  await learn(linear.slice(0, 600), `--models logistic --features kind --output ${model}`);
  const better = await learn(linear, `${quick} --against ${model}`);
  assert.deepEqual(
    [better.replaced, (await predict(model, linear.slice(0, 1))).version],
    [true, 2],
  );
  const kept = readFileSync(model, "utf8");
  assert.equal((await learn(linear, `${quick} --seed 2 --against ${model}`)).replaced, false);
  assert.equal(readFileSync(model, "utf8"), kept);
  await assertRefused(
    learnArgs(linear.slice(0, 700), `${quick} --against ${model}`),
    /has learned up to 1970-07-19/,
  );
});

test("loadings from held-out errors open a market at the model's joint belief", async () => {
  const random = randomOf("elections");
  const rows = Array.from({ length: 1000 }, (_, year) => {
    const swing = random.normal();
    return Array.from({ length: 20 }, (_, state) => {
      const lead = Number(random.normal().toFixed(3));
      return {
        year,
        state: `S${state}`,
        lead,
        won: lead + 0.6 * swing + 0.8 * random.normal() > 0,
      };
    });
  }).flat();
  const [model, belief] = [newPath(), newPath("belief.csv")];
  const { loadings } = await learn(
    rows,
    `--models logistic --order year --event year --question state --output ${model}`,
  );
  assert.equal(loadings.questions.length, 20);
  for (const { loading } of loadings.questions) assertNear(loading, 0.6, 0.05);

  const upcoming = fileOf([
    { state: "S1", lead: 0.5 },
    { state: "S2", lead: 0 },
    { state: "New", lead: -1 },
  ]);
  const { forecasts } = await lavexJson([
    "predict",
    model,
    upcoming,
    "--column",
    "title=Will Ames win {state}?",
    "--output",
    belief,
  ]);
  const shell = await signedUpShell(await sharedServer());
  const market = await shell.json(["market", "create", belief]);
  assert.deepEqual(
    market.indicators.map(({ title }) => title),
    ["S1", "S2", "New"].map((state) => `Will Ames win ${state}?`),
  );
  for (const [at, { probability, loading }] of market.indicators.entries()) {
    assertNear(probability, forecasts[at].probability, 1e-6);
    assertNear(loading, forecasts[at].loading, 1e-6);
  }
  assert.equal((await shell.json(["bot", belief, market.id, "--dry-run"])).bet, false);
});

test("the report is one page, on which names stay text", async () => {
  const page = newPath("report.html");
  const rows = linear.map(({ a, ...rest }) => ({ ...rest, "<script>a": a }));
  const { stdout } = await lavex(learnArgs(rows, `${quick} --html ${page}`));
  assert.match(stdout, /^logistic +200 +0\.1\d+ .* chosen$/m);
  const html = readFileSync(page, "utf8");
  for (const plot of ["Reliability", "Importance", "Beeswarm", "Dependence: how &#60;script&#62;a"])
    assert.ok(html.includes(`<figcaption>${plot}`), plot);
  assert.doesNotMatch(html, /<script|src=|href=|\bnan\b|\binf\b/);
});

test("what cannot be learned from is refused, and nothing is written", async () => {
  const model = newPath();
  const changed = (change) => linear.map((row, at) => ({ ...row, ...change(row, at) }));
  for (const [rows, flags, pattern] of [
    [linear.slice(0, 20), "", /too few rows: 20 have an outcome/],
    [changed(() => ({ won: 1 })), "", /only one class: every outcome is yes/],
    [linear, "--yes Home", /--yes is "Home", which no row has in "won"/],
    [changed((_, at) => ({ won: at > 900 })), "", /has 0 yes and 480 no/],
    [changed((_, at) => ({ won: ["H", "A"][at % 2] })), "", /line 2: won "H" is neither.*--yes/],
    [changed(() => ({ date: "2030-01-01" })), "", /at least 4 different times/],
    [changed((_, at) => at === 7 && { date: "" }), "", /line 9: date is missing/],
    [changed((_, at) => at === 7 && { a: "1O" }), "", /line 9: a "1O" is not a number/],
    [changed((_, at) => at % 3 && { a: `(${at})` }), "", /line 3: a "\(1\)" is not a number/],
    [
      changed(({ won }) => ({ a: won })),
      "--features a",
      /no column is left.*"a" gives the outcome away/,
    ],
    [linear, "--ignore nonesuch", /no column "nonesuch"/],
    [linear, "--product a,won", /--product must name two columns/],
    [linear, "--group kind", /--group needs --trail/],
    [linear, "--test-from 2030-01-01", /later than every row/],
    [linear, "--models svm", /--models must list/],
    [linear, `--html ${model}`, /--html would overwrite/],
    [linear, `--html ${model}/report.html`, /folder that does not exist/],
  ]) {
    await assertRefused(learnArgs(rows, `${flags} --output ${model}`), pattern);
  }
  assert.ok(!existsSync(model));
});
