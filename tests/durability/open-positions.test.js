// open-positions-0.1.db.gz was written by Lavex 0.1 through write-open-positions.js, and the JSON
// beside it is what that release showed of it and paid for it. Neither may ever change.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { assertNear, assertVerified, startServer } from "../support/index.js";
import { beliefIn, serveStored, settle, shown } from "./stored-exchange.js";

const beside = (name) => new URL(name, import.meta.url);
const released = JSON.parse(readFileSync(beside("open-positions-0.1.json")));
const { paths, endings } = released;

// Far below the ledger's millionth, so payouts must be the same.
const CREDITS_TOLERANCE = 1e-9;

async function serve(t) {
  const names = Object.keys(released.shown.balances);
  const server = await serveStored(beside("open-positions-0.1.db.gz"), names);
  t.after(() => server.stop());
  return server;
}

/** Like `assert.deepEqual`, with numbers equal to within `tolerance`. */
function assertAllNear(actual, expected, tolerance, where = "") {
  if (typeof expected === "number") return assertNear(actual, expected, tolerance, where);
  if (typeof expected !== "object") return assert.equal(actual, expected, where);
  assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort(), where);
  for (const [key, value] of Object.entries(expected)) {
    assertAllNear(actual[key], value, tolerance, `${where}/${key}`);
  }
}

test("stored markets show the release's prices, positions, orders and balances", async (t) => {
  const server = await serve(t);
  assertAllNear(await shown(server, paths), released.shown, 1e-7);
  await assertVerified(server);
});

for (const [ending, { answers, paid }] of Object.entries(endings)) {
  test(`stored positions pay what the release paid when ${ending}`, async (t) => {
    const server = await serve(t);
    assertAllNear(await settle(server, paths, answers), paid, CREDITS_TOLERANCE);
    await assertVerified(server);
  });
}

test("every stored position can be sold, and then settles with no money lost", async (t) => {
  const server = await serve(t);
  for (const [market, path] of Object.entries(paths)) {
    for (const name of Object.keys(released.shown.markets[market].paidIn)) {
      const holder = server.people[name];
      if ((await holder.get(`${path}/position`)).betCount === 0) continue;
      const { sold } = await holder.post(`${path}/sell`, { minCash: -released.grant });
      assert.ok(sold > 0, `${name} sold nothing in ${market}`);
    }
  }
  const { answers } = endings["the provisional answers are corrected"];
  const { balances } = await settle(server, paths, answers);

  const forCredits = Object.keys(paths).filter((market) => market !== "points");
  for (const market of forCredits) assert.equal((await server.admin.get(paths[market])).pot, 0);
  for (const [name, balance] of Object.entries(balances)) {
    let profit = 0;
    for (const market of forCredits) {
      profit += (await server.people[name].get(`${paths[market]}/position`)).profit ?? 0;
    }
    assertNear(balance, released.grant + profit, 1e-7, `${name}'s balance`);
  }
  await assertVerified(server);
});

test("trading on in stored markets changes nothing that the stored positions pay", async (t) => {
  const server = await serve(t);
  const { answers, paid } = endings["the provisional answers are corrected"];
  for (const person of Object.values(server.people)) {
    for (const { id, status } of await person.all("/v1/me/orders")) {
      if (status === "open") await person.delete(`/v1/orders/${id}`);
    }
  }
  const newcomer = await server.signUp("Newcomer");
  for (const [market, path] of Object.entries(paths)) {
    if (market === "points") continue;
    const { indicators } = await newcomer.get(path);
    const open = indicators.filter(
      ({ status, probability }) => status === "open" && probability > 0,
    );
    assert.ok(open.length > 0, market);
    for (const [i, { questionId }] of open.entries()) {
      const bet = (move) => newcomer.post(`${path}/bets`, { move: { questionId, ...move } });
      await bet({ kind: "buy", answer: i % 2 ? "YES" : "NO", amount: 10 });
      await bet({ kind: "price", probability: 0.5 });
    }
    await newcomer.post(`${path}/sell`, { fraction: 0.5 });
  }
  await assertVerified(server);

  const { balances } = await settle(server, paths, answers);
  // The newcomer's gains and losses are the creator's.
  for (const name of Object.keys(balances).filter((one) => one !== "Maker")) {
    assertNear(balances[name], paid.balances[name], CREDITS_TOLERANCE, `${name}'s balance`);
  }
  await assertVerified(server);
});

test("the release's stateless tokens show and pay the same, and can be sold", async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const calc = (route, body) => server.anonymous.post(`/v1/calc/${route}`, body);

  for (const [family, { belief, payouts, ...position }] of Object.entries(released.tokens)) {
    const { state, records } = position;
    assertAllNear(beliefIn(await calc("state", { state, detail: "full" })), belief, 1e-7, family);
    const sale = await calc("sell", { ...position, minCash: -released.grant });
    assert.ok(sale.sold > 0, family);
    for (const { outcomes, payout, paidIn } of payouts) {
      const held = await calc("payout", { records, outcomes });
      assertNear(held.payout, payout, CREDITS_TOLERANCE, `the payout in ${family}`);
      assertNear(held.paidIn, paidIn, 1e-7, `paidIn in ${family}`);
      const sold = await calc("payout", { records: [...records, sale.record], outcomes });
      assertNear(sold.paidIn, paidIn - sale.cash, 1e-7, `paidIn after the sale in ${family}`);
    }
  }
});
