// Each way to give a move makes the same bet as the API's own move.
import assert from "node:assert/strict";
import { test } from "node:test";

import { assertNear, scratchFile, sharedServer, signedUpShell } from "./support.js";

const server = await sharedServer({ grant: 100_000 });
const shell = await signedUpShell(server);
const create = (text) =>
  shell.json(["market", "create", scratchFile("m.csv", text), "--liquidity", 10]);
const plain = `title,probability,min,max,median,low,high
Wheat is good,0.6
Barley is good,0.5
Oats are good,0.3
Harvest day,,2031-07-01,2031-10-01,2031-08-10,2031-07-31,2031-08-20
`;

async function assertSameQuote(market, flags, move) {
  const quote = await shell.json(["bet", market.id, ...flags, "--dry-run"]);
  const expected = await server.anonymous.post(`/v1/markets/${market.id}/bets`, {
    move,
    dryRun: true,
  });
  assert.ok(quote.stake > 0);
  assertNear(quote.stake, expected.stake, 2e-6, flags.join(" "));
  assert.deepEqual(quote.sharesByAnswer, expected.sharesByAnswer);
}

test("moves on a continuous market", async () => {
  const market = await create(plain);
  const [wheat, barley, , day] = market.indicators.map(({ questionId }) => questionId);
  const state = scratchFile("belief.csv", "title,probability,loading\nbarley is good,70%,0.2\n");
  const range = {
    median: Date.UTC(2031, 7, 1),
    low: Date.UTC(2031, 6, 25),
    high: Date.UTC(2031, 7, 8),
  };
  const drag = { kind: "latent", mean: -0.5, sd: 1 };
  for (const [flags, move] of [
    [["--mean", -0.5], drag],
    [["--move", JSON.stringify(drag)], drag],
    [["--sd", 0.7], { kind: "latent", mean: 0, sd: 0.7 }],
    [
      ["--question", "wheat", "--probability", "80%"],
      { kind: "news", questionId: wheat, probability: 0.8 },
    ],
    [
      ["--question", "wheat", "--buy", "no", "--amount", 3],
      { kind: "buy", questionId: wheat, answer: "NO", amount: 3 },
    ],
    [
      ["--question", wheat, "--probability", 0.8, "--only"],
      { kind: "price", questionId: wheat, probability: 0.8 },
    ],
    [
      ["--question", "barley", "--low", "5%", "--high", 0.9],
      { kind: "curve", questionId: barley, low: 0.05, high: 0.9 },
    ],
    [
      [
        "--question",
        "day",
        "--median",
        "Aug 2031",
        "--low",
        "25 July 2031",
        "--high",
        "2031-08-08",
      ],
      { kind: "news", questionId: day, range },
    ],
    [
      ["--state", state],
      { kind: "state", indicators: [{ questionId: barley, probability: 0.7, loading: 0.2 }] },
    ],
  ]) {
    await assertSameQuote(market, flags, move);
  }
  assert.equal((await shell.json(["market", "show", market.id])).version, 1);
});

test("moves on a scenario market", async () => {
  const market = await create(`#scenario,Drought,20%\n#scenario,Fair,50%\n#scenario,Wet,30%
title,probability if drought,probability if Fair,probability if Wet\nWheat,0.1,0.7,0.5\nFlood,0.01,0.1,0.6\n`);
  const move = { kind: "weights", weights: [0.6, 0.25, 0.15] };
  await assertSameQuote(market, ["--scenario", "drought", "--weight", "60%"], move);
  await assertSameQuote(market, ["--weights", "60%,25%,0.15"], move);
  await shell.refused(["bet", market.id, "--mean", 1], /has scenarios/);
  await shell.refused(
    ["bet", market.id, "--scenario", "Hail", "--weight", 0.5],
    /"Hail" is not one/,
  );

  const belief = scratchFile("new.csv", "title,probability\nWheat,5%\nFlood,95%\n");
  const [wheat, flood] = market.indicators.map(({ questionId }) => questionId);
  await assertSameQuote(
    market,
    ["--scenario", "Hail", "--split", "Wet", "--weight", "10%", "--state", belief],
    {
      kind: "scenario",
      name: "Hail",
      parent: 2,
      weight: 0.1,
      indicators: [
        { questionId: wheat, probability: 0.05 },
        { questionId: flood, probability: 0.95 },
      ],
    },
  );
});

test("unclear moves and guards refuse, and spend nothing", async () => {
  const market = await create(plain);
  for (const [flags, pattern] of [
    [[], /give one move/],
    [["--mean", 1, "--question", "wheat", "--probability", 0.7], /give one move/],
    [["--question", "good", "--probability", 0.7], /matches 3/],
    [["--question", "wheat", "--probability", 70], /--probability "70" is not a probability/],
    [["--question", "day", "--probability", 0.7], /give --median/],
    [["--question", "wheat", "--buy", "YES"], /give the --amount/],
    [["--question", "wheat", "--amount", 1], /say what to buy/],
    [["--question", "wheat", "--buy", "maybe", "--amount", 1], /--buy YES or --buy NO/],
    [["--question", "wheat", "--from", 1, "--amount", 1], /--buy YES or --buy NO/],
    [["--question", "wheat", "--buy", "YES", "--amount", -1], /amount/],
    [["--question", "wheat", "--buy", "YES", "--amount", 1, "--probability", 0.7], /one move/],
    [["--question", "wheat", "--buy", "YES", "--amount", 1, "--min-shares", 2], /shares/],
    [["--question", "day", "--buy", "YES", "--amount", 1], /give --from, --to or both/],
    [["--question", "day", "--from", "Sep 2031", "--to", "Aug 2031", "--amount", 1], /from|to/],
    [["--buy", "YES", "--amount", 1], /--question/],
    [["--mean", 1, "--max-stake", 0.01], /stake/],
    [["--mean", 1, "--expected-version", 5], /version/],
  ]) {
    await shell.refused(["bet", market.id, ...flags], pattern);
  }
  assert.equal((await shell.json(["market", "show", market.id])).version, 1);
});

test("a budget caps a bet, and selling in two halves returns the stake", async () => {
  const market = await create(plain);
  const trader = await signedUpShell(server);
  const placed = await trader.run([
    "bet",
    `${server.url}/markets/${market.id}`,
    "--mean",
    2,
    "--budget",
    1.012345,
  ]);
  assert.match(placed.stdout, /Staked 1\.012\d* credits.*\nThe budget pays for/);
  assert.ok((await trader.json(["sell", market.id, "--fraction", 0.5])).cash > 0);
  await trader.refused(["sell", market.id, "--min-cash", 5], /cash|returns/i);
  assert.match((await trader.run(["sell", market.id])).stdout, /Sold 100\.0% of the position/);
  assertNear((await trader.json(["account", "show"])).balance, 100_000, 1e-5);
});
