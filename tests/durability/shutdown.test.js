import assert from "node:assert/strict";
import { test } from "node:test";

import { assertVerified, eventually } from "../support/index.js";
import { serverFor } from "./support.js";

const slowMarket = {
  title: "Slow to price",
  liquidity: 1,
  latent: { kind: "factors", factors: ["x", "y", "z"].map((name) => ({ name })) },
  indicators: Array.from({ length: 12 }, (_, i) => ({
    title: `Question ${i}`,
    probability: 0.2 + i / 20,
    loadings: [0, 1, 2].map((factor) => (i % 3 === factor ? 0.6 : 0.12 * Math.sin(i + factor))),
  })),
};

test("a server that is stopped amid slow bets ends in time, and answers every one", async (t) => {
  const server = await serverFor(t, { grant: 1_000_000, admin: true });
  const trader = await server.signUp();
  const path = `/v1/markets/${(await trader.post("/v1/markets", slowMarket)).id}/bets`;
  const bet = (i) =>
    trader.request("POST", path, {
      move: { kind: "latent", factor: i % 3, mean: 0.3 * Math.sin(i), sd: 1 },
    });
  const metric = async (name) =>
    Number(new RegExp(`^${name} (.*)`, "m").exec(await server.admin.get("/metrics"))[1]);

  // About a minute's worth, however fast this machine is.
  await bet(1);
  const timedFrom = Date.now();
  await bet(2);
  const count = Math.min(2000, Math.ceil(60_000 / (Date.now() - timedFrom)));
  let answered = 0;
  const answers = Array.from({ length: count }, (_, i) =>
    bet(3 + i)
      .catch(() => ({ status: "no answer" }))
      .finally(() => (answered += 1)),
  );
  await eventually(async () => (await metric("lavex_waiting_writes")) + answered >= count);

  const stoppedAt = Date.now();
  assert.equal(await server.stop(), 0);
  const seconds = (Date.now() - stoppedAt) / 1000;
  t.diagnostic(`${count} bets, stopped in ${seconds} s`);
  assert.ok(seconds < 13, `it took ${seconds} s`);

  const results = await Promise.all(answers);
  const refused = results.filter(({ status }) => status !== 200);
  assert.deepEqual([...new Set(refused.map(({ body }) => body?.code))], ["unavailable"]);
  await server.start();
  assert.equal((await trader.all(path)).length, 2 + count - refused.length);
  await assertVerified(server);
});
