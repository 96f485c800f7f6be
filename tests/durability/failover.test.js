// PostgreSQL goes down, and a real standby takes over.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";

import { listen } from "../api/harness.js";
import { assertVerified, Client, eventually, lavex } from "../support/index.js";
import { startPostgres, urlOf } from "../support/postgres.js";
import { dragTo, health, openMarket, placeBets, serverFor } from "./support.js";

async function replicatedExchange(t, serverCount) {
  const primary = await startPostgres();
  t.after(primary.stop);
  const standby = await primary.startStandby();
  t.after(standby.stop);
  const db = urlOf(primary, standby);
  const servers = [];
  while (servers.length < serverCount) servers.push(await serverFor(t, { db }));
  const { apiKey } = await servers[0].signUp();
  const traders = servers.map((server) => new Client(server, { apiKey }));
  const market = await openMarket(traders[0]);
  await placeBets(traders[0], market, 5);
  return { primary, standby, servers, traders, market };
}

const lastEvent = (postgres) => Number(postgres.sql("SELECT max(seq) FROM events"));

function setOn(postgres, setting) {
  postgres.sql(`ALTER SYSTEM SET ${setting}`);
  postgres.sql("SELECT pg_reload_conf()");
}

/** Bets as a client should: again under the same key, while the database is unavailable. */
const betOnce = (trader, market, mean) =>
  eventually(async () => {
    const key = { "Idempotency-Key": `to ${mean}` };
    const { status, body } = await trader.request("POST", `${market}/bets`, dragTo(mean), key);
    assert.ok([200, 503].includes(status), JSON.stringify(body));
    return status === 200 && body;
  });

test("servers drop what a promoted standby lacks, and say so", async (t) => {
  const { primary, standby, servers, traders, market } = await replicatedExchange(t, 2);
  const kept = lastEvent(primary);
  await eventually(
    () =>
      standby.sql("SELECT pg_last_wal_replay_lsn()") === primary.sql("SELECT pg_current_wal_lsn()"),
  );
  setOn(standby, "primary_conninfo = ''");
  await eventually(() => primary.sql("SELECT count(*) FROM pg_stat_replication") === "0");

  await placeBets(traders[0], market, 3);
  const { apiKey } = await servers[0].signUp("lost");
  const lostAccounts = servers.map((server) => new Client(server, { apiKey }));
  for (const lost of lostAccounts) assert.equal((await lost.get(market)).version, 9);
  const seen = lastEvent(primary);
  const streams = await Promise.all(servers.map((server) => listen(server)));
  const closed = Promise.all(streams.map(({ socket }) => once(socket, "close")));

  // The second server looks again only when the new log is longer than the one that it saw.
  process.kill(servers[1].pid, "SIGSTOP");
  await primary.crash();
  standby.sql("SELECT pg_promote()");
  for (let i = 1; i <= 8; i += 1)
    assert.equal((await betOnce(traders[0], market, -i / 10)).version, 6 + i);
  assert.ok(lastEvent(standby) > seen);
  process.kill(servers[1].pid, "SIGCONT");
  assert.equal((await betOnce(traders[1], market, 0.25)).version, 15);

  // A server that has just started has no cache to be wrong.
  const fresh = await serverFor(t, { db: standby.url });
  for (const path of [market, `${market}/bets`, `${market}/history`]) {
    const expected = await fresh.anonymous.get(path);
    for (const server of servers) assert.deepEqual(await server.anonymous.get(path), expected);
  }
  for (const lost of lostAccounts) await assert.rejects(lost.get("/v1/me"), { status: 401 });
  await assertVerified(fresh);

  await closed;
  assert.deepEqual(streams[0].messages.at(-1), { type: "rewound", sequence: kept });
  assert.equal(streams[1].messages.at(-1).type, "rewound");
  for (const server of servers) {
    assert.match(server.log, new RegExp(`logRewound.*"seenSequence":"${seen}"`));
    assert.equal(await health(server), 200);
    const stream = await listen(server);
    assert.equal((await stream.subscribe({ channel: "events", after: seen })).type, "reload");
    stream.socket.terminate();
  }
});

test("with synchronous replication a failover loses nothing, and raises no alarm", async (t) => {
  const { primary, standby, servers, traders, market } = await replicatedExchange(t, 1);
  setOn(primary, "synchronous_standby_names = 'ANY 1 (*)'");
  await eventually(() => primary.sql("SELECT sync_state FROM pg_stat_replication") === "quorum");

  // Commits now wait for the standby, so without it the database hangs.
  await standby.crash();
  await eventually(async () => (await health(servers[0])) === 503);
  await standby.start();
  await placeBets(traders[0], market, 3);

  await primary.crash();
  await eventually(async () => (await health(servers[0])) === 503);
  standby.sql("SELECT pg_promote()");
  await eventually(async () => (await health(servers[0])) === 200);
  assert.equal((await betOnce(traders[0], market, 0.25)).version, 10);
  assert.doesNotMatch(servers[0].log, /logRewound/);
});

test("`lavex admin` leaves an empty PostgreSQL database empty", async (t) => {
  const postgres = await startPostgres();
  t.after(postgres.stop);
  const { status, stderr } = await lavex(["admin", "ada", "--db", postgres.url]);
  assert.deepEqual([status, stderr], [1, "lavex: the database holds no exchange\n"]);
  assert.equal(postgres.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), "0");
});
