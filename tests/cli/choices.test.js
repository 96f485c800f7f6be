// Multiple choice, closed ends and distributions, from a file to a payout.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertNear,
  eventually,
  lavexJson,
  scratchFile,
  sharedServer,
  signedUpShell,
} from "./support.js";

const grant = 100_000;
const liquidity = 100;
const server = await sharedServer({ grant });
const creator = await signedUpShell(server);
const file = (text) => scratchFile("market.csv", text);
const header = "title,probability,choices,distribution,min,max,closedMin,closedMax,median,low,high";
const fair = file(`${header}
Who wins?,,Ann|Bo|Cy,50%|30%|20%
Stalls,,,45%|5%|5%|45%,0,40,yes,yes
Loaves,,,,0,1000,yes,,150,100,600
Rain,40%
`);
const open = (path = fair) => creator.json(["market", "create", path, "--liquidity", liquidity]);

function assertPrices(actual, expected, tolerance = 1e-6) {
  assert.equal(actual.length, expected.length);
  expected.forEach((price, answer) => assertNear(actual[answer], price, tolerance));
}

async function say(shell, args) {
  const { status, stdout, stderr } = await shell.run(args);
  assert.equal(status, 0, stderr);
  return stdout;
}

test("a file opens as it was typed", async () => {
  const [winner, stalls, loaves] = (await open()).indicators;
  assert.deepEqual(winner.answers, { kind: "choice", levels: ["Ann", "Bo", "Cy"] });
  assertPrices(winner.distribution, [0.5, 0.3, 0.2]);
  assert.deepEqual([stalls.answers.bins, stalls.answers.closedMax], [4, true]);
  assertPrices(stalls.distribution, [0.45, 0.05, 0.05, 0.45]);
  assert.equal(loaves.distribution.length, 41);
  const bin = 25;
  for (const [part, value] of Object.entries({ low: 100, median: 150, high: 600 }))
    assertNear(loaves.range[part], value, bin, part);
});

test("a dry run shows what will open, and so does the market", async () => {
  const preview = await say(creator, ["market", "create", fair, "--dry-run"]);
  const shown = await say(creator, ["market", "show", (await open()).id]);
  for (const text of [preview, shown]) {
    assert.match(text, /Who wins\?\n +50\.0% +- Ann\n +30\.0% +- Bo\n +20\.0% +- Cy\n/);
    assert.match(text, /Stalls\n +45\.0% +- 0 to under 10\n.*\n.*\n +45\.0% +- 30 to 40\n/);
    assert.match(text, /40\.0% .* Rain\n/);
  }
});

test("a dry run lists a tail that holds much of the probability", async () => {
  const narrow = file("title,min,max,median,low,high\nLoaves,0,150,150,100,600\n");
  // Half lies above the median, of which the floor takes 1% and gives back a 42nd of 1%.
  const preview = await say(creator, ["market", "create", narrow, "--dry-run"]);
  assert.match(preview, /Loaves\n +49\.5% +- above 150\n/);
});

test("choices without their prices are refused by the missing column's name", () =>
  creator.refused(
    ["market", "create", file("title,choices\nWho?,Ann|Bo|Cy\n")],
    /no column "distribution"/,
  ));

test("a range beyond a closed end is not bought", async () => {
  const { id } = await open();
  const bet = (flags) => ["bet", id, "--amount", 1, "--question", "Stalls", ...flags.split(" ")];
  for (const flags of ["--to 0", "--from 41"]) await creator.refused(bet(flags), /closed end/);
  assert.match(await say(creator, bet("--from 40 --dry-run")), / if 30 to 40: /);
});

test("scenarios each have a distribution, and an existing choice needs no names", async () => {
  const [{ questionId }] = (await open()).indicators;
  const market = await open(
    file(`#scenario,Dry,25%\n#scenario,Wet,75%
title,questionId,choices,distribution if Dry,distribution if Wet
Best crop,,Rye|Oats|Rice,0.8|0.1|0.1,0.2|0.1|0.7
,${questionId},,60%|20%|20%,20%|60%|20%
`),
  );
  assertPrices(market.indicators[0].distribution, [0.35, 0.1, 0.55]);
  assertPrices(market.indicators[1].distribution, [0.3, 0.5, 0.2]);
});

test("a faulty row is named", async () => {
  for (const [row, pattern] of [
    ["Q,,A|B|C,50%|50%|34%", /line 2: distribution .* adds up to 134%/],
    ["Q,,A|B|C,50%|50%", /line 2: distribution .* must have 3 probabilities/],
    ["Q,,A|B|C,50|30|20", /line 2: distribution "50" is not a probability/],
    ["Q,,A|B|C", /line 2: distribution is missing/],
    ["Q,,A|B,50%|50%", /line 2: choices .* two answers are a yes\/no question/],
    ["Q,,A|B|a,50%|30%|20%", /line 2: .*must all differ/],
    ["Q,,,50%|30%|20%", /line 2: .*levels/],
    ["Q,50%,A|B|C", /line 2: probability .* does not go with a choice/],
    ["Q,,,,0,9,yes,,3,-1,5", /line 2: low "-1" is below min, and that end is closed/],
    ["Q,,,,0,9,maybe,,3,1,5", /line 2: closedMin "maybe" is not yes or no/],
  ]) {
    await creator.refused(["market", "create", file(`${header}\n${row}\n`)], pattern);
  }
});

// Hanson's rule, for answers that together have this price.
const sharesFor = (amount, price) => liquidity * Math.log1p(Math.expm1(amount / liquidity) / price);

test("an answer is bought, bet against, repriced, sold and paid", async () => {
  const market = await open();
  const trader = await signedUpShell(server);
  const bet = (flags) => ["bet", market.id, "--question", "wins", ...flags.split(" ")];
  const pricesAfter = async (flags) =>
    (await trader.json(bet(`${flags} --dry-run`))).indicators[0].distribution;
  assertPrices(await pricesAfter("--distribution 20%,70%,10%"), [0.2, 0.7, 0.1], 1e-5);
  assertPrices(await pricesAfter("--answer ann --probability 75%"), [0.75, 0.15, 0.1], 1e-5);
  assert.match(
    await say(trader, bet("--against bo --amount 10 --dry-run")),
    new RegExp(`would win ${sharesFor(10, 0.7).toFixed(2)} if not Bo: Who wins`),
  );
  for (const [flags, pattern] of [
    ["--buy Di --amount 1", /"Di" is not one of the question's choices/],
    ["--from Ann --to Bo --amount 1", /choices have no order/],
    ["--probability 60%", /--answer is missing/],
    ["--median Bo --low Ann --high Cy", /give either --distribution/],
    ["--distribution 50%,50%", /must have 3 probabilities/],
  ]) {
    await trader.refused(bet(flags), pattern);
  }

  const shares = sharesFor(20, 0.3);
  const bought = await say(trader, bet("--buy bo --amount 20"));
  assert.match(bought, /30\.0% +→ +42\.7% +Who wins\?: Bo\n/);
  assert.match(bought, new RegExp(`wins ${shares.toFixed(2)} if Bo: `));
  assert.match(await say(trader, ["position", market.id]), /if Bo +20\.00 /);
  const { cash } = await trader.json(["sell", market.id, "--question", "wins", "--fraction", 0.5]);

  const outcomes = file("title,outcome\nWho wins?,BO\n");
  assert.match(await say(creator, ["market", "resolve", outcomes, market.id]), /Bo +Who wins/);
  const expected = grant - 20 + cash + shares / 2;
  await eventually(
    async () => Math.abs((await trader.json(["account", "show"])).balance - expected) < 1e-4,
  );
});

test("an outcome beyond a closed end stops the whole file", async () => {
  const market = await open();
  for (const outcome of ["41", "ABOVE", "-1", "under 0"]) {
    await creator.refused(
      ["market", "resolve", file(`title,outcome\nRain,YES\nStalls,${outcome}\n`), market.id],
      /line 3: .* that end is closed/,
    );
  }
  assert.equal((await creator.json(["market", "show", market.id])).version, 1);
});

test("a market file with outcomes is scored", async () => {
  const report = await lavexJson([
    "score",
    file(`title,probability,choices,distribution,outcome
Who wins?,,Ann|Bo|Cy,50%|30%|20%,bo
Best crop,,Rye | Oats | Rice | Peas,0.1|0.2|0.3|0.4,Peas
Rain,40%,,,YES
Who loses?,,Ann|Bo|Cy,50%|30%|20%,Di
`),
  ]);
  assert.equal(report.events, 3);
  assertNear(report.brier, ((0.25 + 0.49 + 0.04) / 2 + (0.14 + 0.36) / 2 + 0.36) / 3, 1e-12);
  assertNear(report.logLoss, -Math.log(0.3 * 0.4 * 0.4) / 3, 1e-12);
});
