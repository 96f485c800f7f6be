import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Client, lavex, lavexJson, scratchFolder, startServer } from "../support/index.js";
import { startPostgres } from "../support/postgres.js";

async function exchangeWithOneBet(t) {
  const server = await startServer();
  t.after(() => server.stop());
  const trader = await server.signUp();
  const { id } = await trader.post("/v1/markets", {
    title: "Kept",
    liquidity: 10,
    indicators: ["A", "B", "C"].map((title) => ({ title, probability: 0.5, loading: 0.6 })),
  });
  await trader.post(`/v1/markets/${id}/bets`, { move: { kind: "latent", mean: 1, sd: 1 } });
  const view = async (client) => [await client.get(`/v1/markets/${id}`), await client.get("/v1/me")];
  const expected = await view(trader);
  async function checkServes(db) {
    const copy = await startServer({ db });
    try {
      assert.deepEqual(await view(new Client(copy, { apiKey: trader.apiKey })), expected);
    } finally {
      await copy.stop();
    }
  }
  return { server, checkServes };
}

test("a backup of a running exchange verifies, and serves the same", async (t) => {
  const { server, checkServes } = await exchangeWithOneBet(t);
  const copy = join(scratchFolder(), "monday.db");
  await lavexJson(["backup", "--db", server.db, copy]);
  const audit = await lavexJson(["verify", "--db", copy]);
  assert.deepEqual([audit.ok, audit.accounts, audit.markets, audit.granted], [true, 1, 1, 1000]);
  await checkServes(copy);

  // The title is first in the log, and is changed there alone.
  const bytes = readFileSync(copy);
  bytes.write("Lost", bytes.indexOf("Kept"));
  writeFileSync(copy, bytes);
  const damaged = await lavex(["verify", "--db", copy]);
  assert.equal(damaged.status, 1);
  assert.match(damaged.stdout, /listings: the row \d+ does not follow from the log/);
});

test("a second server is refused, and so is a move until the first has stopped", async (t) => {
  const { server, checkServes } = await exchangeWithOneBet(t);
  await assert.rejects(startServer({ db: server.db }), /another server is running/);
  const postgres = await startPostgres();
  t.after(postgres.stop);
  const move = ["move", "--db", server.db, postgres.url];
  await assert.rejects(lavexJson(move), /stop it first/);
  await server.stop();
  await lavexJson(move);
  await checkServes(postgres.url);
});
