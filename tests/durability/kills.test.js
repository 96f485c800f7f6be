// LAVEX_KILLS sets how often the server on SQLite is killed. LAVEX_SEED decides each trader's
// requests and the wait before each kill. How these interleave is up to the operating system.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { startServer } from "../support/index.js";
import { startPostgres } from "../support/postgres.js";
import { randomStream, seed } from "../support/random.js";
import { Crowd, grant } from "./crowd.js";

const kills = Number(process.env.LAVEX_KILLS ?? 10);

async function gather(servers) {
  const accounts = [];
  for (let i = 0; i < 8; i += 1) accounts.push(await servers[0].signUp());
  const crowd = new Crowd(servers, accounts);
  await crowd.start();
  return crowd;
}

/** Kills a server under load. Every other time, that is just after a market's last resolution. */
async function strike(crowd, server, round) {
  await crowd.progress(20);
  if (round % 2 === 1) {
    const { market } = crowd;
    await crowd.open();
    await crowd.resolve(market);
  } else {
    await sleep(20 * randomStream(`kill ${round}`)());
  }
  await server.restart("SIGKILL");
}

test("a server that is killed again and again loses nothing and repeats nothing", async (t) => {
  t.diagnostic(`replay with LAVEX_SEED=${seed}`);
  const server = await startServer({ grant });
  t.after(() => server.stop());
  const crowd = await gather([server]);
  try {
    for (let round = 0; round < kills; round += 1) await strike(crowd, server, round);
  } finally {
    await crowd.stop();
  }
  assert.ok(crowd.retries >= kills);
  await crowd.checkExchange();
  t.diagnostic(`${kills} kills, ${crowd.acknowledged} trades, ${crowd.retries} retries`);
});

test("nor do three servers, when they and their PostgreSQL are killed", async (t) => {
  t.diagnostic(`replay with LAVEX_SEED=${seed}`);
  const postgres = await startPostgres();
  const servers = await Promise.all([1, 2, 3].map(() => startServer({ db: postgres.url, grant })));
  t.after(() => Promise.all(servers.map((server) => server.stop())).then(postgres.stop));
  const crowd = await gather(servers);
  try {
    for (const [round, server] of servers.entries()) await strike(crowd, server, round);
    await postgres.crashAndRestart();
    await crowd.progress(50);
  } finally {
    await crowd.stop();
  }
  await crowd.checkExchange();
});
