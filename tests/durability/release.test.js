// release-0.1.db.gz was written by Lavex 0.1, and release-0.1.json is what that release showed of
// it and paid for it. Neither may ever change: a later release adds a pair of its own.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";

import {
  assertNear,
  assertVerified,
  Client,
  eventually,
  lavexJson,
  password,
  scratchFile,
  startServer,
} from "../support/index.js";

const kept = (name) => readFileSync(new URL(name, import.meta.url));

/**
 * Checks the stored prices, settles every market and returns the balances. The release left N/A
 * out, which no longer happens. So each market's first N/A gets `outcome`, and any other YES.
 */
async function settleStored(t, outcome) {
  const { markets, balances } = JSON.parse(kept("release-0.1.json"));
  const db = scratchFile("lavex.db", gunzipSync(kept("release-0.1.db.gz")));
  const server = await startServer({ db, admin: true });
  t.after(() => server.stop());
  await assertVerified(server);

  for (const { id, prices, outcomes } of markets) {
    const path = `/v1/markets/${id}`;
    const { indicators } = await server.admin.get(path);
    const shown = indicators.map(({ probability, range }) => probability ?? range.median);
    assert.equal(shown.length, prices.length);
    shown.forEach((value, i) => assertNear(value, prices[i], 1e-8));
    const answers = outcomes.map((answer) => (answer === "NA" ? "YES" : answer));
    answers[outcomes.indexOf("NA")] = outcome;
    for (const [i, { questionId, status }] of indicators.entries()) {
      if (status === "final") continue;
      await server.admin.post(`/v1/questions/${questionId}/resolve`, { outcome: answers[i] });
    }
    await eventually(async () => (await server.admin.get(path)).status === "settled");
  }
  const paid = {};
  for (const name of Object.keys(balances)) {
    const { apiKey } = await lavexJson(["admin", name, "--db", db, "--promote"]);
    paid[name] = await new Client(server, { apiKey }).balance();
  }
  await assertVerified(server);
  return paid;
}

// What settleStored() returns when it runs release 0.1.
const released = {
  YES: { creator: 10004.197499, early: 10017.005066, late: 9978.797435 },
  NO: { creator: 9997.469894, early: 10039.28131, late: 9963.248796 },
};

test("an exchange stored by release 0.1 opens, shows the same prices and pays the same", async (t) => {
  assert.deepEqual(await settleStored(t, "YES"), released.YES);
  assert.deepEqual(await settleStored(t, "NO"), released.NO);
});

test("its positions are paid their mean payout where a question ends at a percentage", async (t) => {
  for (const [name, balance] of Object.entries(await settleStored(t, { probability: 0.25 }))) {
    // Each payout rounds down.
    assertNear(balance, 0.25 * released.YES[name] + 0.75 * released.NO[name], 1e-5, name);
  }
});

// It has the accounts below, and Zoë has ten proposals pending in its one market.
test("names and proposals stored under schema 3 keep working", async (t) => {
  const server = await startServer({
    db: scratchFile("lavex.db", gunzipSync(kept("schema-3.db.gz"))),
  });
  t.after(() => server.stop());
  await assertVerified(server);

  const page = { "X-Lavex-Page": "1" };
  const signIn = async (name) =>
    (await server.anonymous.post("/v1/session", { name, password }, page)).name;
  for (const name of ["Émile", "émile", "Zoë", "in\u200bvisible"])
    assert.equal(await signIn(name), name);
  assert.equal(await signIn("ZOË"), "Zoë");
  await assert.rejects(server.signUp("invisible"), { code: "nameTaken" });

  const zoe = new Client(server, await lavexJson(["admin", "Zoë", "--db", server.db, "--promote"]));
  const [{ id }] = await zoe.all("/v1/markets");
  const path = `/v1/markets/${id}/proposals`;
  const propose = () => zoe.post(path, { title: "Snow?", probability: 0.5, loading: 0 });
  await assert.rejects(propose(), /10 of your proposals/);
  const own = (await zoe.all(path)).find(({ proposer }) => proposer.name === "Zoë");
  await zoe.delete(`${path}/${own.id}`);
  await propose();
  await assertVerified(server);
});
