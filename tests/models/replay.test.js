import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import {
  dateOf,
  electionDay,
  electionFlags,
  historyRows,
  inventPolls,
  margins,
} from "./election.js";
import {
  assertNear,
  assertRefused,
  binary,
  checkout,
  lavexJson,
  likelihoodUnder,
  publicData,
  scratchFolder,
  sharedServer,
  startServer,
  sum,
} from "./support.js";

const server = await sharedServer();
const from = ["--from", dateOf(electionDay - 10)];

test("a replay leaves a settled market whose history gives its scores", async () => {
  const flags = [...electionFlags(inventPolls(), historyRows()), ...from];
  const report = await lavexJson(["replay", ...flags, "--server", server.url]);
  const [own, ...bots] = report.forecasters;
  assert.deepEqual([report.days, report.settled, own.name, bots.length], [10, true, "market", 4]);

  const path = `/v1/markets/${report.marketId}`;
  const market = await server.anonymous.get(path);
  assert.equal(market.status, "settled");
  const won = Object.keys(margins)
    .sort()
    .map((state) => Number(margins[state] > 0));
  assert.deepEqual(
    market.indicators.map(({ outcome }) => Number(outcome === "YES")),
    won,
  );

  const history = await server.anonymous.all(`${path}/history`);
  const [lastBet] = (await server.anonymous.get(`${path}/bets`)).items;
  const eve = history.find(({ version }) => version === lastBet.version).indicators;
  const logScoreOf = (indicators) => Math.log(likelihoodUnder(indicators, 0.02)(won));
  assertNear(
    own.brier,
    sum(eve.map(({ probability }, s) => (probability - won[s]) ** 2)) / 5,
    1e-6,
  );
  // Payoffs telescope: between them, the bots earn what they added to the market's score.
  const added = own.logScore - logScoreOf(history[0].indicators);
  assertNear(sum(bots.map(({ profit }) => profit)), market.liquidity * added, 1e-2);

  const { forecasts } = await lavexJson([
    "polls",
    ...flags.slice(0, -2),
    "--model",
    "all",
    "--as-of",
    dateOf(electionDay - 1),
  ]);
  for (const { name, logScore } of bots) {
    assertNear(logScore, logScoreOf(forecasts.filter(({ model }) => model === name)), 1e-6);
  }
  const again = await lavexJson(["replay", ...flags, "--server", server.url]);
  assert.equal(again.forecasters[1].account, "average bot 2");
  assert.equal(again.forecasters[0].brier, own.brier);
});

test("a replay without the results is refused before it opens anything", async () => {
  const flags = [...electionFlags(inventPolls(), historyRows({ 2026: 0 })), ...from];
  await assertRefused(
    ["replay", ...flags, "--server", server.url],
    /--history must have this election/,
  );
});

const data = publicData("election-2016");

test("the documented command replays 2016", { skip: data.skip }, async () => {
  const db = join(scratchFolder(), "replay.db");
  // The last days only, unless LAVEX_REPLAY_FROM says otherwise.
  const first = process.env.LAVEX_REPLAY_FROM ?? "2016-11-03";
  const { stdout } = await promisify(execFile)(
    join(checkout, "examples/replay-2016"),
    [data.path, "--db", db, "--from", first, "--json"],
    { env: { ...process.env, LAVEX_BIN: binary } },
  );
  const { marketId, forecasters } = JSON.parse(stdout);
  const browsed = await startServer({ db });
  try {
    const market = await browsed.anonymous.get(`/v1/markets/${marketId}`);
    assert.equal(market.status, "settled");
    assert.equal(market.indicators.filter(({ outcome }) => outcome === "YES").length, 21);
    assert.equal(market.betCount, sum(forecasters.slice(1).map(({ bets }) => bets)));
    const { items } = await browsed.anonymous.get("/v1/leaderboard");
    for (const { account, profit } of forecasters.slice(1)) {
      assertNear(items.find((item) => item.account.name === account).profit, profit, 1e-3);
    }
  } finally {
    await browsed.stop();
  }
});
