import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test } from "node:test";

import { assertNear, assertRefused, lavex, lavexJson, publicData, scratchFile } from "./support.js";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const sample = beside("score-sample.csv");
const fromR = JSON.parse(readFileSync(beside("score-expected.json"), "utf8"));
const words = (text) => text.split(" ").filter(Boolean);
const score = (path, flags = "") => lavexJson(["score", path, ...words(flags)]);
const scoreText = (text, flags) => score(scratchFile("f.csv", text), flags);
const refused = (text, flags, pattern) =>
  assertRefused(["score", scratchFile("f.csv", text), ...words(flags)], pattern);
const named = (report, name) => report.forecasters.find((one) => one.name === name);

function assertMatches(actual, expected, path) {
  if (typeof expected === "number")
    return assertNear(actual, expected, 1e-7 * Math.abs(expected) + 1e-12, path);
  if (Array.isArray(expected)) assert.equal(actual.length, expected.length, path);
  for (const key of Object.keys(expected))
    assertMatches(actual[key], expected[key], `${path}.${key}`);
}

test("every statistic matches R", async () => {
  const report = await score(sample, "--forecast bold --forecast calm --group team");
  for (const name of ["bold", "calm"]) assertMatches(named(report, name), fromR[name], name);
  assert.deepEqual([report.comparisons[0].first, report.comparisons[0].horizon], ["calm", 7]);
  assertMatches(report.comparisons[0], fromR.calmOverBold, "comparison");
  assertMatches((await score(sample, "--odds X --outcome FTR")).forecasters[0], fromR.odds, "odds");
});

const nfl = publicData("forecasts/nfl_games.csv");
test("the NFL's Elo forecasts, with and without ties", { skip: nfl.skip }, async () => {
  const flags = "--forecast elo_prob1 --outcome result1";
  assertNear((await score(nfl.path, flags)).brier, 0.20838, 5e-6);
  const decided = await score(nfl.path, `${flags} --where result1!=0.5`);
  assertNear(decided.brier, 0.2117, 5e-6);
  assert.equal(decided.filteredOut, 316);
});

const winners = publicData("election-2016/buzzfeed_winners.csv");
test("BuzzFeed's published 2016 figures", { skip: winners.skip }, async () => {
  const [nyt, predictWise] = ["nyt", "predictwise"].map(
    (name) => publicData(`election-2016/buzzfeed_${name}.csv`).path,
  );
  const flags = words(
    "--forecast win_prob --forecaster model --event office,state --option candidate --winner winner " +
      "--where date=2016-11-07 --where office=P",
  ).concat("--outcomes", winners.path);
  const report = await lavexJson(["score", nyt, predictWise, ...flags]);
  assert.equal(named(report, "nyt").brier.toFixed(4), "0.0801");
  assert.equal(named(report, "predictwise_markets").brier.toFixed(4), "0.0767");
  assert.ok(
    report.comparisons.every(({ events, brier }) => events === 51 && !brier.distinguishable),
  );
  const clinton = await lavexJson(["score", nyt, ...flags, "--where", "candidate=Clinton"]);
  assert.equal(clinton.brier.toFixed(4), "0.0788");
});

const serieA = publicData("football/I1_2016-17.csv");
test("football files are read as they are", { skip: serieA.skip }, async () => {
  const first = async (flags) =>
    (await score(serieA.path, `--odds PSC --per-event ${flags}`)).forecasters[0].perEvent.find(
      ({ line }) => line === 2,
    );
  const [home, , away] = (await first("--raw")).probabilities;
  assert.deepEqual([home.toFixed(3), away.toFixed(3)], ["0.662", "0.116"]);
  assertNear((await first("")).probabilities[0], 1 / (1 + 1.51 / 4.15 + 1.51 / 8.61), 1e-12);

  for (const [name, matches, empty] of [
    ["I1_2016-17", 380, 0],
    ["EC_2016-17", 552, 0],
    ["E2_2015-16", 552, 1],
  ]) {
    const report = await score(publicData(`football/${name}.csv`).path, "--odds B365");
    assert.deepEqual(
      [report.events, report.rows, report.skipped.length, report.notes],
      [matches, matches + empty, empty, []],
    );
  }
});

test("someone who only calls sure things has no skill, and ranks last", async () => {
  const rows = ["who,forecast,outcome"];
  for (let at = 0; at < 100; ++at) {
    rows.push(
      `sure,99%,${at === 0 ? "no" : "yes"}`,
      `sharp,${at % 2 ? 0.7 : 0.3},${Number(at % 20 < 14 === (at % 2 === 1))}`,
    );
  }
  const [sharp, sure] = (await scoreText(rows.join("\n"), "--forecaster who")).forecasters;
  assert.deepEqual([sharp.name, sure.name], ["sharp", "sure"]);
  assertMatches(sure, { brier: 0.0099, skillBrier: 0 }, "sure");
  assertMatches(sharp, { brier: 0.21, skillBrier: 0.04 }, "sharp");
});

test("a short record cannot come first by luck", async () => {
  const record = (who, count, rowAt) =>
    Array.from({ length: count }, (_, at) => `${who},${rowAt(at)}`);
  const perfect = (at) => (at % 2 ? "0.99,1" : "0.01,0");
  const fair = (at) => `${at % 2 ? 0.7 : 0.3},${Number(at % 20 < 14 === (at % 2 === 1))}`;
  const rows = [
    record("two", 2, perfect),
    record("twelve", 12, perfect),
    record("twenty", 20, fair),
    record("long", 200, fair),
  ];
  const text = ["who,forecast,outcome", ...rows.flat()].join("\n");
  const { forecasters } = await scoreText(text, "--forecaster who");
  assert.deepEqual(
    forecasters.map(({ name, ranked }) => `${name} ${ranked}`),
    ["long true", "twenty true", "twelve false", "two false"],
  );
  assertNear(forecasters[0].adjustedSkill, (0.04 * 200) / 250, 1e-12);
  assert.equal(forecasters[3].skillBrierInterval, null);
});

test("of revised forecasts, the latest or the average over time is scored", async () => {
  const path = beside("faults/revised-forecasts.csv");
  const flags = "--forecaster user_id --event question_id";
  const latest = await score(path, flags);
  assertNear(named(latest, "ann").brier, (0.1 ** 2 + 0.3 ** 2) / 2, 1e-12);
  assertNear(named(latest, "bo").brier, (0.5 ** 2 + 0.4 ** 2) / 2, 1e-12);
  assert.match(latest.notes[0], /^line 2: revised later/);
  // 0.6 stood for January's 31 days, and 0.9 for the event's last day.
  const average = await score(path, `${flags} --revisions average`);
  assertNear(named(average, "ann").brier, ((1 - (31 * 0.6 + 0.9) / 32) ** 2 + 0.09) / 2, 1e-12);
  assert.match((await score(path)).notes[0], /^lines 3, 4 and 6: scored as a new event/);

  const rows = (...lines) => ["q,when,shut,forecast,outcome", ...lines].join("\n");
  const closing = rows(
    "x,2030-01-12,2030-01-10,1,1",
    "x,2030-01-03 12:00,2030-01-10,0.8,1",
    "x,2030-01-01,2030-01-10,0.4,1",
    "x,2030-01-01,2030-01-10,0.4,1",
  );
  const timed = "--event q --time when --close shut";
  assertNear((await scoreText(closing, timed)).brier, 0.2 ** 2, 1e-12);
  const closed = await scoreText(closing, `${timed} --revisions average`);
  assertNear(closed.brier, (1 - (2.5 * 0.4 + 7.5 * 0.8) / 10) ** 2, 1e-9);
  assert.match(
    closed.notes.join("\n"),
    /line 2: .* after the close\nlines 4 and 5: a repeated row/,
  );
  await refused(rows("x,7,,0.4,1", "x,7,,0.5,1"), timed, /line 2 and line 3 forecast the same/);
  await refused(rows("x,soon,,0.4,1"), timed, /line 2: when "soon" is not a date/);
  const unclear = "q,timestamp,forecast,outcome\nx,01/02/2030,0.4,1\nx,02/01/2030,0.5,1";
  await refused(unclear, "--event q", /in order: line 2: .*--dates/);
});

test("a mistyped year, a repeated row and a mistyped filter are noted", async () => {
  const notesOn = async (rows, flags) => (await scoreText(rows.join("\n"), flags)).notes;
  const dated = (...days) => [
    "q,date,forecast,outcome",
    ...days.map((day, q) => `${q},${day},0.6,1`),
  ];
  for (const [year, side] of [
    [2003, "before"],
    [2031, "after"],
  ]) {
    assert.deepEqual(
      await notesOn(dated("2030-01-05", `${year}-01-07`, "2030-01-09"), "--event q"),
      [`line 3: check its year, since it was made long ${side} every other forecast`],
    );
  }
  assert.deepEqual(await notesOn(dated("2028-01-05", "2029-01-07", "2030-01-09"), "--event q"), []);
  assert.deepEqual(await notesOn(dated(1, 2, 9000), "--event q"), []);

  const games = ["game,forecast,outcome", "A-B,0.9,0", "C-D,0.9,0"];
  assert.deepEqual(await notesOn([...games, games[1]]), [
    "line 4: scored as a new event, though it repeats an earlier row",
  ]);
  assert.deepEqual(await notesOn(["forecast,outcome", "0.9,0", "0.9,0"]), []);
  assert.deepEqual(await notesOn(games, "--where game!=a-b|C-E"), [
    '--where finds no row whose game is "C-E"',
  ]);
});

test("a few events that agree do not tell two forecasters apart", async () => {
  for (const events of [2, 9, 10]) {
    const text = `a,b,outcome\n${"0.6,0.7,1\n".repeat(events)}`;
    const { comparisons } = await scoreText(text, "--forecast a --forecast b");
    assert.equal(comparisons[0].brier.distinguishable, events === 10);
  }
});

test("a revised forecast of several options replaces the whole of the last", async () => {
  const report = await scoreText(
    "q,time,option,forecast,won\nx,1,a,0.2,b\nx,1,b,0.3,b\nx,1,c,0.5,b\nx,2,a,0.4,b\nx,2,b,0.6,b\n",
    "--event q --option option --winner won",
  );
  assertNear(report.brier, (0.4 ** 2 + 0.4 ** 2) / 2, 1e-12);
});

test("the table of outcomes has a filter of its own", async () => {
  const outcomes = scratchFile("o.csv", "q,year,outcome\nx,2026,no\nx,2030,yes\n,2030,no\n");
  const flags = `--event q --outcomes ${outcomes}`;
  await refused("q,forecast\nx,0.9\n", flags, /lines 2 and 3 of the outcomes .* --outcomes-where/);
  const report = await scoreText("q,forecast\nx,0.9\n", `${flags} --outcomes-where year=2030`);
  assertNear(report.brier, 0.01, 1e-12);
  assert.match(report.notes[0], /o\.csv, line 4: left out, since it names no event/);
});

test("a certain forecast that misses is reported, and --clip bounds it", async () => {
  const text = "forecast,outcome\n1,1\n0,1\n0.5,0\n100%,no\n";
  const report = await scoreText(text);
  assert.deepEqual([report.logLoss, report.certainMisses, report.brier], [null, 2, 0.5625]);
  assert.deepEqual(report.forecasters[0].certainMissesAt, [{ line: 3 }, { line: 5 }]);
  assertNear(report.logLossWithoutMisses, Math.LN2 / 2, 1e-12);
  assert.match(
    (await lavex(["score", "-"], { input: text })).stdout,
    /certain and wrong 2 times \(line 3, line 5\)/,
  );
  assert.match(
    (await lavex(["score", "-"], { input: "forecast,outcome\n0,1\n1,0\n" })).stdout,
    /is infinite\.\s+See\s+--clip/,
  );
  assertNear(
    (await scoreText(text, "--clip 0.1")).logLoss,
    -Math.log(0.9 * 0.1 * 0.5 * 0.1) / 4,
    1e-12,
  );
});

test("every skipped row is counted, with its reason and line", async () => {
  const report = await scoreText(
    "forecast,outcome\n0.2,0\n,1\nn/a,1\nhigh,1\n,\n0.4,\n0.4,soon\n0.6,tie\n",
  );
  assert.deepEqual([report.rows, report.events], [8, 2]);
  assert.deepEqual(
    report.skipped.map(({ reason, first }) => [
      reason.split(/ [(,]|, /)[0],
      ...first.map(({ line }) => line),
    ]),
    [
      ["the row is empty", 6],
      ["forecast is missing", 3, 4],
      ["forecast is not a number", 5],
      ["outcome is missing", 7],
      ["outcome is not yes", 8],
    ],
  );
});

test("what would be misread is refused", async () => {
  await refused(
    "forecast,outcome\n0.5,1\n62,1\n",
    "",
    /line 3: forecast "62" is not a probability/,
  );
  assertNear(
    (await scoreText("forecast,outcome\n0.5,0\n62,1\n", "--percent")).brier,
    (0.005 ** 2 + 0.38 ** 2) / 2,
    1e-12,
  );
  await refused("forecast,outcome\n0.5,1\n0.5,2\n", "", /line 3: .*--yes/);
  await refused("forecast,outcome\n0.5,a\n", "--yes b", /--yes "b" is the outcome of no row/);
  await refused(
    "q,forecast,outcome\nx,0.5,1\nX,0.6,1\n",
    "--event q",
    /line 2 and line 3 forecast the same/,
  );
  await refused(
    "q,who,forecast,outcome\nx,a,0.5,1\nx,b,0.6,0\n",
    "--event q --forecaster who",
    /line 3 gives "x" another outcome/,
  );
  await refused(
    "day,forecast,outcome\n01/02/2030,0.5,1\n",
    "--order day",
    /day or the month first/,
  );
  await refused("a,b\n0.5,1\n", "", /--forecast or --odds; line 1 has "a", "b"/);
  await refused(
    "forecast,outcome\n0.5,1\n",
    "--where outcome=0",
    /none of the 1 rows .* --where left out 1/,
  );
});

test("a column per option and a row per option give the same scores", async () => {
  const wide = await scoreText(
    "p_red,p_green,p_blue,won\n0.5,0.3,0.2,Green\n0.1,0.1,0.8,blue\n0.5,0.5,0.5,red\n",
    "--forecast p_red,p_green,p_blue --outcome won",
  );
  const long = await scoreText(
    "race,colour,forecast,won\n1,red,0.5,green\n2,blue,0.8,blue\n1,green,0.3,green\n1,blue,0.2,green\n2,red,0.1,blue\n2,green,0.1,blue\n",
    "--event race --option colour --winner won",
  );
  assert.match(wide.skipped[0].reason, /do not sum to 1/);
  for (const report of [wide, long])
    assertMatches(report, { brier: (0.78 + 0.06) / 4, logLoss: -Math.log(0.24) / 2 }, "scores");
});

test("earlier and later follow the dates, whatever the rows' order", async () => {
  const rows = readFileSync(sample, "utf8").trim().split("\n");
  const dated = rows
    .slice(1)
    .map(
      (row, at) =>
        `${new Date(Date.UTC(2030, 0, at + 1)).toLocaleDateString("en-GB", { timeZone: "UTC" })},${row}`,
    );
  const text = [`Date,${rows[0]}`, ...dated.reverse()].join("\n");
  assertMatches(
    (await scoreText(text, "--forecast bold")).forecasters[0].recalibration,
    fromR.bold.recalibration,
    "recalibration",
  );
  assert.equal(
    (
      await scoreText(
        text,
        "--forecast bold --where date>=2030-02-01 --where date<=2030-02-28 --where team=RED|blue",
      )
    ).events,
    28,
  );
});

test("the report stands alone, and names stay text in it", async () => {
  const html = scratchFile("report.html", "");
  const text = readFileSync(sample, "utf8").replaceAll("red", "<script>alert(1)</script>");
  await scoreText(text, `--forecast calm --forecaster team --html ${html}`);
  const page = readFileSync(html, "utf8");
  assert.equal(page.match(/<svg/g).length, 4);
  assert.match(page, /&#60;script&#62;alert/);
  assert.doesNotMatch(page, /<script|src=|href=|url\(/);
});
