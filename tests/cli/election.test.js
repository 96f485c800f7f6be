// The 2016 election from creation to payout, through the command line.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertNear,
  eventually,
  lavexJson,
  micros,
  publicData,
  signedUpShell,
  startServer,
} from "./support.js";

const states = publicData("election-2016/states.csv");

test("the 51 states: create, drag, restart, resolve", { skip: states.skip }, async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const [creator, trader] = [await signedUpShell(server), await signedUpShell(server)];

  const market = await creator.json(["market", "create", states.path, "--liquidity", 1]);
  assert.equal(market.indicators.length, 51);
  assert.equal(
    market.indicators.reduce((votes, state) => votes + state.weight, 0),
    538,
  );

  const bet = await trader.json(["bet", market.id, "--mean", -0.5, "--sd", 1]);
  assertNear(bet.stake, 2.016972, 1.1e-6, "the stake");
  const before = await trader.json(["market", "show", market.id]);
  assertNear(before.latent.mean, -0.5, 1e-9, "the mean");

  await server.restart("SIGKILL");
  assert.deepEqual(await trader.json(["market", "show", market.id]), before);

  const { resolved } = await creator.json(["market", "resolve", states.path]);
  assert.equal(resolved.length, 51);
  assert.equal(resolved.filter(({ outcome }) => outcome === "YES").length, 21);
  await eventually(
    async () => (await trader.json(["market", "show", market.id])).status === "settled",
  );

  const [won, lost] = [
    await trader.json(["account", "show"]),
    await creator.json(["account", "show"]),
  ];
  assertNear(won.balance - 1000, 0.202124, 1.1e-6, "the profit");
  assert.equal(micros(won.positions[0].profit), micros(won.balance) - 1000e6);
  assert.equal(micros(won.balance) + micros(lost.balance), 2000e6);

  const { opening } = await server.anonymous.get(`/v1/markets/${market.id}/scores`);
  assertNear(opening.logScore, -9.662059, 5e-7, "the log probability");
  assertNear(opening.independentLogScore, -11.179439, 5e-7, "that of independent questions");

  const { ok, granted, inWallets, inPots } = await lavexJson(["verify", "--db", server.db]);
  assert.deepEqual(
    { ok, granted, inWallets, inPots },
    { ok: true, granted: 2000, inWallets: 2000, inPots: 0 },
  );
});
