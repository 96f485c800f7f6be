// Buying, listing and selling shares, and resolving to a percentage.
import assert from "node:assert/strict";
import { test } from "node:test";

import { assertNear, eventually, scratchFile, sharedServer, signedUpShell } from "./support.js";

const grant = 100_000;
const liquidity = 100;
const server = await sharedServer({ grant });
const creator = await signedUpShell(server);
const file = (text) => scratchFile("market.csv", text);
const harvest = file(`title,probability,kind,min,max,bins,levels,median,low,high
Wheat is good,0.6
Barley is good,0.5
Yield,,,0,20,10,,8,5,11
Grade,,,,,,feed|milling|malting,milling,feed,malting
Robots arrive,,date,2025,2055,60,,2035,2030,2040
`);

async function newTrader() {
  const market = await creator.json(["market", "create", harvest, "--liquidity", liquidity]);
  const shell = await signedUpShell(server);
  const args = (command, flags) => [command, market.id, ...flags.split(" ").filter(Boolean)];
  const say = async (command, flags = "") => {
    const { status, stdout, stderr } = await shell.run(args(command, flags));
    assert.equal(status, 0, stderr);
    return stdout;
  };
  return {
    market,
    say,
    ask: (command, flags = "") => shell.json(args(command, flags)),
    refused: (command, flags, pattern) => shell.refused(args(command, flags), pattern),
    profit: async () => (await shell.json(["account", "show"])).balance - grant,
  };
}

// Hanson's rule, for an answer at this price.
const sharesFor = (amount, price) => liquidity * Math.log1p(Math.expm1(amount / liquidity) / price);

test("a purchase says what it wins, and that is paid at its own answer", async () => {
  const { market, say, profit } = await newTrader();
  assertNear(sharesFor(20, 0.6), 31.41, 0.005);
  const flags = "--question wheat --buy yes --amount 20";
  assert.match(await say("bet", `${flags} --dry-run`), /20\.00 credits would win 31\.41 if YES/);
  assert.match(await say("bet", flags), /20\.00 credits wins 31\.41 if YES: Wheat is good\n$/);
  await creator.json(["market", "resolve", market.id, "--question", "wheat", "--outcome", "yes"]);
  await eventually(async () => (await profit()) > 0);
  assertNear(await profit(), sharesFor(20, 0.6) - 20, 1e-5);
});

test("levels and ranges are bought by name, in whole bins", async () => {
  const { say, ask } = await newTrader();
  for (const [flags, text, paying] of [
    ["grade --buy Malting", "malting", [2]],
    ["grade --from milling", "milling to malting", [1, 2]],
    ["yield --from 7 --to 10", "6 to under 10", [4, 5]],
    ["yield --from 18 --to 20", "18 to 20", [10]],
    ["yield --from 20", "above 20", [11]],
    ["yield --to 2", "below 2", [0, 1]],
    ["yield --from 18", "18 or more", [10, 11]],
    ["robots --to 2025", "before 2025-01-01", [0]],
  ]) {
    const bet = `--question ${flags} --amount 5 --dry-run`;
    const { shares, sharesByAnswer } = await ask("bet", bet);
    assert.deepEqual(
      sharesByAnswer.flatMap((count, answer) => (count > 0 ? [answer] : [])),
      paying,
    );
    assert.match(await say("bet", bet), new RegExp(`win ${shares.toFixed(2)} if ${text}: `));
  }
});

test("a lopsided forecast is quoted as typed", async () => {
  const { say, ask } = await newTrader();
  const flags = "--question robots --median 2030 --low 2029 --high 2045 --dry-run";
  const { range } = (await ask("bet", flags)).indicators[4];
  const month = 31 * 86_400_000;
  for (const [part, year] of Object.entries({ median: 2030, low: 2029, high: 2045 })) {
    assertNear(range[part], Date.UTC(year), month, part);
  }
  assert.match(await say("bet", flags), /would win up to [\d.]+, if /);
});

test("a position lists each holding and move, and each is sold alone", async () => {
  const { say, ask, refused, profit } = await newTrader();
  assert.match(await say("position"), /You hold nothing/);
  await say("bet", "--question wheat --buy YES --amount 20");
  assert.match(await say("position"), /31\.41 if YES +20\.00 +20\.00 +\S+ +Wheat is good\n/);
  await say("bet", "--question barley --buy NO --amount 10");
  const { stake } = await ask("bet", "--mean 0.4");
  const listed = await say("position");
  assert.match(listed, /if NO +10\.00 .* Barley is good\n/);
  assert.match(listed, new RegExp(`drag +${stake.toFixed(2)} `));

  await refused("sell", "--question wheat --only-moves", /not both/);
  await refused("sell", "--question good", /matches 2/);
  assert.match(
    await say("sell", "--question wheat"),
    /Sold 100\.0% of those shares .*\nLeft:\n {2}shares of Barley is good\n {2}100\.0% of your drags/,
  );
  assert.match(await say("sell", "--only-moves"), /\nLeft:\n {2}shares of Barley is good\n$/);
  assert.match(await say("sell"), /\nNothing is left to sell\.\n$/);
  assertNear(await profit(), 0, 1e-4);
});

test("selling all says that shares of a closed question stay", async () => {
  const { market, say } = await newTrader();
  await say("bet", "--question wheat --buy YES --amount 20");
  await say("bet", "--question barley --buy YES --amount 20");
  await server.anonymous.post(
    `/v1/questions/${market.indicators[0].questionId}/close`,
    {},
    { Authorization: `Key ${creator.account.apiKey}` },
  );
  assert.match(await say("position"), /Wheat is good \(closed\)/);
  assert.match(
    await say("sell"),
    /Sold what can be sold .*\nLeft:\n {2}shares of Wheat is good\nWhat is on closed questions/,
  );
});

test("buying the other side pays the pairs back at once", async () => {
  const { say } = await newTrader();
  await say("bet", "--question wheat --buy YES --amount 20");
  assert.match(
    await say("bet", "--question wheat --buy NO --amount 50"),
    /31\.41 credits were paid/,
  );
});

test("a file resolves to percentages, which the shares pay", async () => {
  const { market, ask, profit } = await newTrader();
  const wheat = await ask("bet", "--question wheat --buy NO --amount 20");
  const grade = await ask("bet", "--question grade --buy feed --amount 10");
  const resolve = (rows) => ["market", "resolve", file(`title,outcome\n${rows}\n`), market.id];
  for (const [row, pattern] of [
    ["Wheat is good,0.62", /line 2: .* or a percentage such as 62%/],
    ["Wheat is good,162%", /line 2: .* is not a probability/],
    ["Wheat is good,40%|60%", /must be one percentage/],
    ["Grade,50%|50%", /must have 3 percentages/],
    ["Grade,50%|50%|50%", /must add up to 100%/],
  ]) {
    await creator.refused(resolve(row), pattern);
  }
  const outcomes = resolve("Wheat is good,62.5%\nGrade,20% | 30% | 50%");
  assert.deepEqual(
    (await creator.json(outcomes)).resolved.map(({ outcome }) => outcome),
    [{ probability: 0.625 }, { distribution: [0.2, 0.3, 0.5] }],
  );
  assert.equal((await creator.json(outcomes)).unchanged, 2);
  const expected = 0.375 * wheat.shares + 0.2 * grade.shares - 30;
  await eventually(async () => Math.abs((await profit()) - expected) < 1e-5);
  assert.match(
    (await creator.run(["market", "show", market.id])).stdout,
    /62\.5% \(final\) +Wheat is good/,
  );
});

test("resolving one question needs a market, a question and an outcome", async () => {
  const { market } = await newTrader();
  for (const [flags, pattern] of [
    [[], /give a FILE/],
    [[market.id, "--question", "wheat"], /give a FILE/],
    [["--question", "wheat", "--outcome", "YES"], /give a FILE/],
    [[market.id, "--outcome", "YES"], /matches 5/],
    [[market.id, "--question", "wheat", "--outcome", "62"], /--outcome "62" is not YES/],
  ]) {
    await creator.refused(["market", "resolve", ...flags], pattern);
  }
  const dry = ["--market", market.id, "--question", "wheat", "--outcome", "62%", "--dry-run"];
  assert.match(
    (await creator.run(["market", "resolve", ...dry])).stdout,
    /Would resolve to 62\.0%/,
  );
  assert.equal((await creator.json(["market", "show", market.id])).version, 1);
});

test("the deposit is the worst case, and twice the liquidity where questions are several", async () => {
  const deposit = async (rows) => {
    const path = file(`title,probability,loading\n${rows}`);
    return (await creator.json(["market", "create", path, "--liquidity", 10, "--dry-run"])).deposit;
  };
  assertNear(await deposit("A,0.2,0\n"), -10 * Math.log(0.2), 1e-5);
  // Three answers at even odds, each pair with the correlation 0.25. By Sheppard's formula they all
  // agree with this probability, and the six other outcomes share the rest.
  const alike = 1 / 4 + (3 * Math.asin(0.25)) / (2 * Math.PI);
  const worst = -Math.log((1 - alike) / 6);
  assertNear(await deposit("A,0.5,0.5\nB,0.5,0.5\nC,0.5,0.5\n"), 10 * (worst + 2), 1e-5);
});
