// The layouts in which polls and results are published, and the slips that they hold.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { electionFlags, historyRows, inventPolls, pollRows } from "./election.js";
import { assertNear, assertRefused, csvFile, lavex, scratchFile, words } from "./support.js";

const fault = (name) => fileURLToPath(new URL(`../cli/faults/${name}`, import.meta.url));
const command = (path, flags = "") => [
  ...["polls", path],
  ...words(`--for ames --against bell --election 2030-11-05 ${flags}`),
];
const textFile = (lines) => scratchFile("polls.csv", lines.join("\n"));

async function run(args) {
  const { status, stdout, stderr } = await lavex([...args, "--json"]);
  assert.equal(status, 0, stderr);
  const answer = JSON.parse(stdout);
  assert.equal(stderr, answer.notes.map((note) => `lavex: ${note}\n`).join(""));
  return { ...answer, said: stderr };
}
const averageOf = (lines, flags = "") => run(command(textFile(lines), `--model average ${flags}`));

test("one bad row stops the command, or is noted by its line", async () => {
  await assertRefused(command(fault("polls-start-year-typo.csv")), /line 5: .*check both years/);
  await assertRefused(command(fault("polls-zero-share.csv")), /line 5: ames "0" is not a share/);
  const clean = await run(command(fault("polls-clean.csv"), "--model kalman"));
  const repeated = await run(command(fault("polls-duplicate.csv"), "--model kalman"));
  assertNear(repeated.forecasts[0].probability, 0.523, 0.0005);
  assert.deepEqual(repeated.forecasts, clean.forecasts);
  assert.deepEqual(
    [clean.notes, repeated.notes],
    [[], ["lines 5 and 6: a repeated poll counts once"]],
  );

  const rows = ["state,enddate,pollster,n,ames,bell", "N,2030-10-01,A,500,50,40"];
  for (const [year, pattern] of [
    [2003, /line 4: left out, since it ended over four years before/],
    [2031, /line 4: left out, since it ended after the election/],
    [2029, /line 4: check its year/],
  ]) {
    const more = ["N,2030-10-02,B,500,50,40", `N,${year}-10-03,C,500,30,60`];
    const { forecasts, said } = await averageOf([...rows, ...more]);
    assertNear(forecasts[0].margin, 1 / 9, 1e-12);
    assert.match(said, pattern);
  }
  for (const shares of ["99,40", "-1,40", "0.5,40"]) {
    await assertRefused(command(textFile([...rows, `N,2030-10-02,B,500,${shares}`])), /line 3: /);
  }
});

test("a row per candidate gives the forecasts of a row per poll, in any order", async () => {
  const [header, ...rows] = pollRows(inventPolls({ count: 60 }));
  const wide = await run(command(csvFile([header, ...rows])));
  const long = rows.flatMap((row, at) => [
    [at, ...row.slice(0, 4), "Ada Ames", "Oak", row[4]],
    [at, ...row.slice(0, 4), "Bo Bell Jr.", "Elm", row[5]],
  ]);
  long.sort((a, b) => a.at(-1) - b.at(-1));
  const names = ["question_id", ...header.slice(0, 4), "candidate_name", "ticket", "pct"];
  const numbered = long.map((row, at) => [at + 1, ...row.slice(1)]);
  for (const table of [
    [names, ...long],
    [["", ...names.slice(1)], ...numbered],
  ]) {
    assert.deepEqual((await run(command(csvFile(table)))).forecasts, wide.forecasts);
  }
});

const questions = [
  ["lv", "Cole 48", "Bell 44"],
  ["lv", "Ames 50", "Bell 42"],
  ["lv", "Ames 44", "Bell 41", "Dunn 9"],
  ["lv", "Ames 52", "Bell 44"],
  ["rv", "Ames 60", "Bell 30"],
  ["lv", "Ames 55", "Eyre 35"],
].flatMap(([population, ...answers], id) =>
  answers.map((answer) => `${id},N,2030-10-01,Gauge,800,${population},${words(answer)}`),
);
const columns = "question_id,state,end_date,pollster,sample_size,population,answer,pct";
const withoutIds = (lines) => lines.map((line) => line.replace(/^.*?,/, ""));

test("a poll counts once, by its likely voters' head-to-head questions", async () => {
  for (const lines of [[columns, ...questions], withoutIds([columns, ...questions])]) {
    const { forecasts, said } = await averageOf(lines);
    assert.equal(forecasts[0].polls, 1);
    assertNear(forecasts[0].margin, (8 / 92 + 8 / 96) / 2, 1e-12);
    assert.match(said, /lines 2, 3, 13 and 14: left out as another match-up/);
    assert.match(said, /lines 6 and 11: left out, since its poll also asked likelier voters/);
    assert.match(said, /lines 4 and 9: one poll's questions are averaged/);
  }
  const { forecasts } = await averageOf([
    "state,date,pollster,n,population,ames,bell",
    "N,2030-10-01,Gauge,900,rv,60,30",
    "N,2030-10-01,Gauge,800,lv,50,40",
  ]);
  assert.deepEqual([forecasts[0].polls, forecasts[0].margin], [1, 1 / 9]);
});

test("without ids, low shares do not run one question into the next", async () => {
  const rows = ["Cole,26", "Bell,50", "Ames,25", "Bell,45", "Dunn,3"];
  const { forecasts } = await averageOf([
    "state,date,answer,pct",
    ...rows.map((row) => `N,2030-10-01,${row}`),
  ]);
  assertNear(forecasts[0].margin, -20 / 70, 1e-12);
});

test("a label pairs however it is typed, and a sample's size may have a thousands mark", async () => {
  const poll = (state, size) => [
    "state;date;n;answer;pct",
    `North;2030-10-01;${size};Ames;50`,
    `${state};2030-10-01;${size};Bell;40`,
  ];
  const { forecasts } = await averageOf(poll("North", "1100"));
  for (const lines of [poll("NORTH.", "1.100"), poll("north", "1,100")]) {
    assert.deepEqual((await averageOf(lines)).forecasts, forecasts);
  }
});

test("rows that cannot be paired for certain are refused", async () => {
  const byName = [...questions].sort((a, b) => a.split(",")[6].localeCompare(b.split(",")[6]));
  for (const [lines, flags, pattern] of [
    [withoutIds([columns, ...byName]), "", /line 2: .* cannot be paired for certain/],
    [[columns, ...questions, questions[2].replace(/50$/, "15")], "", /line 15: .* on line 4/],
    [[columns, ...questions], "--against Zed", /--against: no row has "Zed"/],
    [[columns, ...questions], "--where answer=Zed", /--where leaves none of the 13 rows/],
  ]) {
    await assertRefused(command(textFile(lines), flags), pattern);
  }
});

const polls = inventPolls({ count: 20 });
const withHistory = (rows, flags = "") => ["polls", ...electionFlags(polls, rows), ...words(flags)];
const [historyHeader, ...history] = historyRows();

test("only the general election counts, and states are titled as names", async () => {
  const clean = await run(withHistory(historyRows()));
  assert.ok(clean.forecasts.some(({ title }) => title === "Will Ames win Isles?"));
  const staged = (column, general) => [
    [...historyHeader, column],
    ...history.map((row) => [...row, general]),
    [2026, "", "Oak", "Ames 2026", 9e6, general],
    [2026, "SAMOA", "Oak", "Cole", 400, "caucus"],
    [2026, "EAST", "Oak", "Ames 2026", 7e4, "primary"],
    [2026, "EAST", "Oak", "Dunn", "", "primary"],
  ];
  const mixed = await run(withHistory(staged("stage", "General")));
  assert.deepEqual(mixed.forecasts, clean.forecasts);
  assert.match(
    mixed.said,
    /table.csv, lines 33, 34 and 35: left out, since stage is not "General"/,
  );
  assert.match(mixed.said, /line 32: left out, since it is for the nation/);
  await assertRefused(withHistory(staged("stage", "final")), /mixes .* --history-where/);
  const unnamed = staged("kind", "final");
  assert.match((await run(withHistory(unnamed.slice(0, -1)))).said, /lines 16 and 34: added up/);
  const filtered = await run(withHistory(unnamed, "--history-where kind=final"));
  assert.deepEqual(filtered.forecasts, clean.forecasts);
});

test("a slip in the history is noted or refused", async () => {
  const clean = await run(withHistory(historyRows()));
  const repeated = await run(withHistory([...historyRows(), history[10]]));
  assert.deepEqual(repeated.forecasts, clean.forecasts);
  assert.match(repeated.said, /lines 12 and 32: a repeated row counts once/);

  const retyped = (...places) => [
    historyHeader,
    ...history.map((row, at) => (places.includes(at) ? [2027, ...row.slice(1)] : row)),
  ];
  assert.match(
    (await run(withHistory(retyped(0)))).said,
    /lines 2 and 3: left out, since one side/,
  );
  await assertRefused(
    withHistory(retyped(0, 1)),
    /line 2: the election of 2027 has results for only 1/,
  );
  await assertRefused(withHistory(retyped(10)), /line 13: .*"NORTH" .* 2026/);
});

test("parties that are the wrong way round are doubted", async () => {
  const margins = [-20, -8, 0, 6, 14, 24];
  const pollFile = csvFile([
    ["state", "enddate", "pollster", "n", "ames", "bell"],
    ...margins.map((margin, at) => [`S${at}`, "2030-10-01", "A", 500, 45 + margin, 45 - margin]),
  ]);
  const results = csvFile([
    ["year", "state", "party", "votes"],
    ...margins.flatMap((margin, at) => [
      [2026, `S${at}`, "Oak", 480 + 9 * margin],
      [2026, `S${at}`, "Elm", 520 - 9 * margin],
    ]),
  ]);
  const notesWith = async (parties) =>
    (await run(command(pollFile, `--history ${results} ${parties}`))).notes;
  assert.deepEqual(await notesWith("--for-party Oak --against-party Elm"), []);
  assert.match(
    (await notesWith("--for-party Elm --against-party Oak"))[0],
    /check that --for-party/,
  );
});

test("weights come from a file, and make the market's total", async () => {
  const seats = [
    ["state", "seats"],
    ...["East", "Isles", "North", "South", "West"].map((name, at) => [name, at + 1]),
  ];
  const args = (rows) => withHistory(historyRows(), `--weights ${csvFile(rows)}`);
  const { forecasts } = await run(args(seats));
  assert.deepEqual(
    forecasts.map(({ weight }) => weight),
    [1, 2, 3, 4, 5],
  );
  assert.match((await lavex([...args(seats), "--output", "-"])).stdout, /^#total,Total,8\n/);
  await assertRefused(args(seats.slice(0, -1)), /no row has "West"/);
});
