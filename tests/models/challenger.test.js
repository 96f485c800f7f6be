// A second belief beside the bot's own, and the trial that compares them.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertNear, csvFile, lavexJson, range, scratchFolder, seededRandom } from "./support.js";
import { sharedServer, signedUpShell, sum, words } from "./support.js";

const server = await sharedServer({ grant: 1000, admin: true });
const creator = await server.signUp();
await server.admin.post(`/v1/accounts/${creator.id}/grants`, { amount: 1e6 });
const bot = await signedUpShell(server);

const questions = (probabilities, loading = 0.3) =>
  probabilities.map((probability, i) => ({ title: `Question ${i + 1}`, probability, loading }));
const open = (indicators, liquidity = 20, latent) =>
  creator.post("/v1/markets", { title: "A market", liquidity, indicators, latent });
const fileOf = (rows) => csvFile([Object.keys(rows[0]), ...rows.map(Object.values)]);
const beliefOf = (probabilities) => fileOf(questions(probabilities));
const newTrial = () => join(scratchFolder(), "trial.csv");
const rowsOf = (trial) => readFileSync(trial, "utf8").trim().split("\n").slice(1);
const versionOf = async (market) => (await creator.get(`/v1/markets/${market.id}`)).version;
const command = (market, [champion, challenger], trial, flags = "") => [
  ...["bot", champion, market.id, "--challenger", challenger, "--trial", trial],
  ...words(flags),
];
const alone = (market, file) => bot.json(["bot", file, market.id, "--dry-run"]);

async function resolve(market, outcomes) {
  for (const [i, outcome] of outcomes.entries()) {
    await creator.post(`/v1/questions/${market.indicators[i].questionId}/resolve`, { outcome });
  }
}

test("in shadow the challenger stakes nothing, and changes nothing of the champion's bet", async () => {
  const market = await open(questions([0.5, 0.5, 0.5]));
  const files = [beliefOf([0.7, 0.6, 0.4]), beliefOf([0.2, 0.5, 0.9])];
  const [champion, challenger] = [await alone(market, files[0]), await alone(market, files[1])];
  const trial = newTrial();
  await bot.json(command(market, files, trial, "--dry-run"));
  assert.ok(!existsSync(trial));

  const report = await bot.json(command(market, files, trial));
  assert.deepEqual([report.move, report.stake], [champion.move, champion.stake]);
  assert.deepEqual([report.shadow.move, report.shadow.stake], [challenger.move, challenger.stake]);
  assert.equal((await bot.json(["position", market.id])).betCount, 1);
  assert.deepEqual(report.trial, { resolved: 0, waiting: 3, better: "neither" });
});

test("on a share of the bankroll, the bot bets the weighted average", async () => {
  const market = await open(questions([0.5, 0.4, 0.6, 0.5], 0.5));
  await creator.post(`/v1/markets/${market.id}/bets`, {
    move: { kind: "latent", mean: 0.3, sd: 1.2 },
  });
  const { uniform } = seededRandom(4);
  for (const share of [0.1, 0.5, 1]) {
    const draw = () => [range(4).map(() => 0.1 + 0.8 * uniform()), 0.8 * uniform()];
    const [[ours, ourLoading], [theirs, theirLoading]] = [draw(), draw()];
    const mixed = (one, other) => (1 - share) * one + share * other;
    const average = questions(
      ours.map((own, i) => mixed(own, theirs[i])),
      mixed(ourLoading, theirLoading),
    );
    const expected = await alone(market, fileOf(average));
    const files = [fileOf(questions(ours, ourLoading)), fileOf(questions(theirs, theirLoading))];
    const flags = `--challenger-share ${share} --dry-run`;
    const report = await bot.json(command(market, files, newTrial(), flags));
    assertNear(report.growth, expected.growth, 1e-6);
    assertNear(report.stake, expected.stake, 0.01);
    assert.equal(report.shadow, undefined);
  }
});

test("a belief that shares the bankroll with itself bets as it does alone, in every family", async () => {
  const three = (more) => range(3).map((i) => ({ title: `Question ${i + 1}`, ...more(i) }));
  const scenarios = await open(
    three(() => ({ probabilities: [0.8, 0.2] })),
    20,
    { kind: "classes", classes: ["War", "Peace"].map((name) => ({ name, weight: 0.5 })) },
  );
  const six = range(6).map((i) => ({ title: `Question ${i + 1}`, probability: 0.5 }));
  const factors = await open(
    six.map((row, i) => ({ ...row, loadings: i % 2 ? [0, 0.6] : [0.6, 0] })),
    20,
    { kind: "factors", factors: [{ name: "A" }, { name: "B" }], correlations: [0.5] },
  );
  const kinds = (yes, median, level, choices) =>
    csvFile([
      ["title", "probability", "min", "max", "median", "low", "high", "levels", "choices"].concat(
        "distribution",
      ),
      ["Rain", yes],
      ["Yield", "", 0, 100, median, median - 10, median + 10],
      ["Grade", "", "", "", level, "b", "d", "a|b|c|d|e"],
      ["Winner", "", "", "", "", "", "", "", "x|y|z", choices],
    ]);
  const mixed = await bot.json(["market", "create", kinds(0.5, 50, "c", "0.3|0.3|0.4")]);
  for (const [market, file] of [
    [
      scenarios,
      csvFile([
        ["#scenario", "War", 0.7],
        ["#scenario", "Peace", 0.3],
        ["title", "probability if War", "probability if Peace"],
        ["Question 1", 0.9, 0.3],
      ]),
    ],
    [scenarios, fileOf([{ title: "Question 2", probability: 0.7 }])],
    [
      factors,
      fileOf(
        six.map((row, i) => ({
          ...row,
          "loading on A": [0.7, 0.2][i % 2],
          "loading on B": [0.1, 0.6][i % 2],
        })),
      ),
    ],
    [mixed, kinds(0.6, 60, "d", "0.5|0.2|0.3")],
  ]) {
    const flags = "--challenger-share 0.3 --dry-run";
    const report = await bot.json(command(market, [file, file], newTrial(), flags));
    const expected = await alone(market, file);
    assertNear(report.growth / expected.growth, 1, 1e-3);
  }
});

test("the trial names the better belief only when chance cannot explain the gap", async () => {
  const { uniform } = seededRandom(1);
  const outcomes = range(16).map((i) => i % 2);
  const forecasts = (skill) => outcomes.map((y) => 0.5 + (y - 0.5) * skill + 0.2 * uniform() - 0.1);
  const [poor, good, peer] = [forecasts(0), forecasts(0.6), forecasts(0)];
  const brier = (all) => sum(all.map((p, i) => (p - outcomes[i]) ** 2)) / all.length;
  const market = await open(questions(outcomes.map(() => 0.5)));
  const trials = [
    [poor, good, "challenger", /The challenger did better, beyond chance/],
    [good, poor, "champion", /The champion did better, beyond chance/],
    [poor, peer, "neither", /cannot be told apart: the gap may be chance/],
  ].map(([champion, challenger, better, sentence]) => {
    const path = newTrial();
    const args = command(market, [champion, challenger].map(beliefOf), path, "--budget 0");
    return { champion, challenger, better, sentence, path, args };
  });
  // Only the latest forecasts count.
  await bot.json(command(market, [good, peer].map(beliefOf), trials[0].path, "--budget 0"));
  for (const { args } of trials) await bot.json(args);

  const answers = outcomes.map((y) => (y ? "YES" : "NO"));
  await resolve(market, answers.slice(0, 9));
  const early = await bot.run([...trials[0].args, "--dry-run"]);
  assert.match(early.stdout, /cannot be told apart on fewer than 10 .*\n.* 7 questions/);
  await resolve({ indicators: market.indicators.slice(9) }, answers.slice(9));

  for (const { champion, challenger, better, sentence, path, args } of trials) {
    const { bet, trial } = await bot.json(args);
    assert.deepEqual([bet, trial.resolved, trial.waiting, trial.better], [false, 16, 0, better]);
    assertNear(trial.championBrier, brier(champion), 1e-6);
    assertNear(trial.challengerBrier, brier(challenger), 1e-6);
    assert.match((await bot.run(args)).stdout, sentence);
    const flags = words("--forecast champion --forecast challenger");
    const { pairedT, dieboldMariano } = (await lavexJson(["score", path, ...flags])).comparisons[0]
      .brier;
    assertNear(trial.pValue, Math.max(pairedT.pValue, dieboldMariano.pValue), 1e-6);
  }
});

test("one trial follows several markets at once, and scores only real answers of both beliefs", async () => {
  const choice = (distribution) =>
    fileOf([{ title: '"=Who, then?"', choices: "x|y|z", distribution }]);
  const lone = await bot.json(["market", "create", choice("0.3|0.3|0.4")]);
  const markets = await Promise.all(range(4).map(() => open(questions([0.5, 0.5, 0.5]))));
  const files = [beliefOf([0.7, 0.6, 0.4]), beliefOf([0.2, 0.5])];
  const trial = newTrial();
  const reports = await Promise.all([
    ...markets.map((market) => bot.json(command(market, files, trial, "--budget 1"))),
    bot.json(command(lone, ["0.5|0.2|0.3", "0.1|0.8|0.1"].map(choice), trial, "--budget 1")),
  ]);
  assert.match(reports[0].notes[0], /leaves out 1 question that only one/);
  assert.equal(rowsOf(trial).length, 9);

  await resolve(markets[0], ["YES", "NA"]);
  await server.admin.post(`/v1/markets/${markets[1].id}/cancel`);
  await bot.json(["market", "resolve", "--market", lone.id, "--question", "Who", "--outcome", "y"]);
  for (const run of range(2)) {
    const report = (await bot.json(command(markets[2], files, trial, "--budget 0"))).trial;
    assert.deepEqual([report.resolved, report.waiting], [2, 4], `run ${run}`);
    assertNear(report.championBrier, (0.09 + (0.25 + 0.64 + 0.09) / 2) / 2, 1e-5);
    assertNear(report.challengerBrier, (0.64 + (0.01 + 0.04 + 0.01) / 2) / 2, 1e-5);
  }
});

test("an answer is not scored while it can be corrected, or from another server", async () => {
  const held = await sharedServer({ grant: 1000, grace: 3600 });
  const shell = await signedUpShell(held);
  const files = [0.7, 0.2].map((probability) => fileOf(questions([probability], 0)));
  const market = await shell.json(["market", "create", fileOf(questions([0.5], 0))]);
  const trial = newTrial();
  await shell.json(command(market, files, trial));
  await shell.json(["market", "resolve", fileOf([{ title: "Question 1", outcome: "YES" }])]);
  assert.equal((await shell.json(command(market, files, trial))).trial.waiting, 1);

  const elsewhere = await bot.json(command(await open(questions([0.5], 0)), files, trial));
  assert.equal(elsewhere.trial.waiting, 2);
  assert.match(elsewhere.notes[0], /wait for a run with that --server/);
});

test("two models can come from one file", async () => {
  const market = await open(questions([0.5], 0));
  const file = fileOf([{ name: "Question 1", old: 0.6, new: 1 }]);
  const flags =
    "--column title=name --column probability=old --budget 1 " +
    "--challenger-column title=name --challenger-column probability=new";
  const trial = newTrial();
  const { notes } = await bot.json(command(market, [file, file], trial, flags));
  const [champion, challenger] = rowsOf(trial)[0].split(",").slice(4, 6).map(Number);
  assertNear(champion, 0.6, 1e-6);
  assertNear(challenger, 0.999, 1e-6);
  assert.match(notes.join("\n"), /table.csv: line 2: its probability is kept 0.001 away/);
});

test("bad input is refused before any bet, and no file is written over", async () => {
  const market = await open(questions([0.5, 0.5, 0.5]));
  const files = [beliefOf([0.7, 0.6, 0.4]), beliefOf([0.2, 0.5, 0.9])];
  const plain = ["bot", files[0], market.id];
  await bot.refused([...plain, "--challenger", files[1]], /--challenger needs .*--trial/);
  await bot.refused([...plain, "--trial", newTrial()], /--trial needs --challenger/);
  await bot.refused([...plain, "--challenger-share", 0.2], /needs --challenger/);
  await bot.refused(command(market, files, newTrial(), "--challenger-share 20"), /share must be/);
  const unknown = beliefOf([0.5, 0.5, 0.5, 0.5]);
  await bot.refused(command(market, [files[0], unknown], newTrial()), /table.csv: line 5: /);
  await bot.refused(command(market, files, join(newTrial(), "in", "no.csv")), /cannot open/);

  const before = readFileSync(files[1], "utf8");
  await bot.refused(command(market, files, files[1]), /this is not a trial/);
  assert.equal(readFileSync(files[1], "utf8"), before);

  const trial = newTrial();
  await bot.json(command(market, files, trial, "--budget 0"));
  writeFileSync(trial, `${readFileSync(trial, "utf8")}${rowsOf(trial)[0]}\n`);
  await bot.refused(command(market, files, trial), /line 5: questionId .* is on line 2 already/);
  assert.equal(await versionOf(market), market.version);
});
