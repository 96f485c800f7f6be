// What operators and their disks do to a SQLite file.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import {
  assertVerified,
  Client,
  eventually,
  lavex,
  lavexJson,
  scratchFolder,
  spawnLavex,
} from "../support/index.js";
import { dragTo, health, openMarket, placeBets, serverFor } from "./support.js";

async function exchangeWithBets(t, bets) {
  const server = await serverFor(t);
  const trader = await server.signUp();
  const market = await openMarket(trader);
  await placeBets(trader, market, bets);
  return { server, db: server.db, trader, market };
}

/** Asserts that a command fails with this message. A server that starts is stopped by the timeout. */
async function assertRefused(args, message, options) {
  const port = args[0] === "serve" ? ["--port", 0] : [];
  const { status, stderr } = await lavex([...args, ...port], { timeout: 10_000, ...options });
  assert.match(stderr, message);
  assert.equal(status, 1);
}

const REPLACED = /been replaced.*delete \S+lavex\.db-wal/;

const waysToCopy = {
  "a backup": (server, copy) => lavexJson(["backup", "--db", server.db, copy]),
  async "a copy of the stopped file"(server, copy) {
    await server.stop();
    copyFileSync(server.db, copy);
    await server.start();
  },
};
for (const [name, makeCopy] of Object.entries(waysToCopy)) {
  test(`${name}, restored over a crashed exchange, is never mixed with its log`, async (t) => {
    const { server, db, trader, market } = await exchangeWithBets(t, 20);
    const copy = join(scratchFolder(), "monday.db");
    const monday = await trader.get(market);
    await makeCopy(server, copy);
    await placeBets(trader, market, 30);
    await server.stop("SIGKILL");
    copyFileSync(copy, db);

    for (const command of [["serve"], ["verify"], ["admin", "ada"], ["backup", `${copy}.2`]])
      await assertRefused([...command, "--db", db], REPLACED);
    assert.ok(readFileSync(db).equals(readFileSync(copy)));

    rmSync(`${db}-wal`);
    await server.start();
    assert.deepEqual(await trader.get(market), monday);
    await assertVerified(server);
  });
}

/** The files that release 0.1 left when it was killed 30 bets after a backup. */
function crashOfRelease(bets) {
  const folder = scratchFolder();
  const archive = fileURLToPath(new URL("crashes-0.1.tar.gz", import.meta.url));
  execFileSync("tar", ["-xzf", archive, "-C", folder]);
  const [db, backup] = ["lavex.db", "backup.db"].map((name) => join(folder, `${bets}`, name));
  return { db, backup };
}

async function betsServed(t, db) {
  const { anonymous } = await serverFor(t, { db });
  const [{ id }] = (await anonymous.get("/v1/markets")).items;
  return (await anonymous.get(`/v1/markets/${id}`)).version - 1;
}

// Only the larger exchange's log has been checkpointed, so only it damages a backup.
for (const [bets, how, restore] of [
  [20, "copied", copyFileSync],
  [2000, "copied", copyFileSync],
  [2000, "moved", renameSync],
]) {
  test(`release 0.1's backup of ${bets} bets, ${how} over its crash, is not mixed with the log`, async (t) => {
    const { db, backup } = crashOfRelease(bets);
    const whole = readFileSync(backup);
    restore(backup, db);
    await assertRefused(["serve", "--db", db], REPLACED);
    assert.ok(readFileSync(db).equals(whole));
    rmSync(`${db}-wal`);
    assert.equal(await betsServed(t, db), bets);
  });
}

test("an exchange that crashed under release 0.1 keeps every bet", async (t) => {
  for (const bets of [20, 2000])
    assert.equal(await betsServed(t, crashOfRelease(bets).db), bets + 30);
});

test("an old copy that another tool made of the live file is not damaged by the log", async (t) => {
  const { server, db, trader, market } = await exchangeWithBets(t, 0);
  const copy = join(scratchFolder(), "monday.db");
  await server.restart();
  copyFileSync(db, copy);
  // Until a checkpoint has moved bets from the log into the file.
  while (statSync(db).size === statSync(copy).size) await placeBets(trader, market, 20);
  await placeBets(trader, market, 20);
  await server.stop("SIGKILL");
  copyFileSync(copy, db);
  await assertRefused(["serve", "--db", db], REPLACED);
  assert.ok(readFileSync(db).equals(readFileSync(copy)));
});

test("a crashed exchange that is copied with its log keeps every bet", async (t) => {
  const { server, db, trader, market } = await exchangeWithBets(t, 5);
  await lavexJson(["admin", "ada", "--db", db]);
  await server.stop("SIGKILL");
  const copy = join(scratchFolder(), "moved.db");
  for (const suffix of ["", "-wal"]) copyFileSync(db + suffix, copy + suffix);
  const moved = new Client(await serverFor(t, { db: copy }), { apiKey: trader.apiKey });
  assert.equal((await moved.all(`${market}/bets`)).length, 5);
});

test("a file that is cut short or gone is not taken for a new exchange", async (t) => {
  const { server, db } = await exchangeWithBets(t, 1);
  await server.stop("SIGKILL");
  const log = readFileSync(`${db}-wal`);
  for (const bytes of [1, 0]) {
    truncateSync(db, bytes);
    for (const command of [["serve"], ["admin", "ada", "--create"], ["verify"]])
      await assertRefused([...command, "--db", db], /is empty or cut short/);
    assert.equal(statSync(db).size, bytes);
  }
  rmSync(db);
  await assertRefused(["serve", "--db", db], /left by a database that is gone/);
  assert.ok(readFileSync(`${db}-wal`).equals(log));
});

test("`lavex admin` creates a database only when told to, and a private one", async () => {
  const folder = scratchFolder();
  const db = join(folder, "lavx.db");
  await assertRefused(["admin", "ada", "--db", db], /there is no database at/);
  assert.deepEqual(readdirSync(folder), []);
  for (const name of ["ada", "bob"]) await lavexJson(["admin", name, "--db", db, "--create"]);
  assert.equal((await lavexJson(["verify", "--db", db])).accounts, 2);
  assert.equal(statSync(db).mode & 0o777, 0o600);
});

test("a URI or a list of settings is not taken for a file's name", async (t) => {
  const { db } = await exchangeWithBets(t, 0);
  const cwd = scratchFolder();
  const message = /^lavex: the database must be a file's path(?!.*hush)/;
  for (const location of ["file:u.db", "host=127.0.0.1 dbname=x password=hush", "postgres:x"]) {
    await assertRefused(["serve", "--db", location], message, { cwd });
    await assertRefused(["backup", "--db", db, location], message, { cwd });
  }
  assert.deepEqual(readdirSync(cwd), []);
  await lavexJson(["backup", "--db", db, "at-10:30.db"], { cwd });
  assert.deepEqual(readdirSync(cwd), ["at-10:30.db"]);
});

test("a server that reaches a file-size limit says so, and carries on when it is lifted", async (t) => {
  const { server, db, trader, market } = await exchangeWithBets(t, 5);
  const limit = (bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  assert.equal(await health(server), 200);
  // Room for a few pages, and not for a bet.
  limit(statSync(`${db}-wal`).size + 13_000);
  await assert.rejects(trader.post(`${market}/bets`, dragTo(0.5)), { code: "storageUnavailable" });
  for (const until = Date.now() + 2500; Date.now() < until;)
    assert.equal(await health(server), 503);
  assert.match(server.log, /reached its size limit/);

  limit("unlimited");
  await eventually(async () => (await health(server)) === 200);
  await trader.post(`${market}/bets`, dragTo(0.5));
  assert.equal((await trader.all(`${market}/bets`)).length, 6);
  await assertVerified(server);
});

test("a file-size limit fails a backup or an audit with a message, and leaves nothing", async (t) => {
  const { server, db, trader } = await exchangeWithBets(t, 0);
  // An audit writes its temporary file only once that outgrows 8 MB of memory.
  const criteria = "x".repeat(4000);
  const indicators = Array.from({ length: 300 }, (_, i) => ({
    title: `Question ${i}`,
    criteria,
    probability: 0.5,
    loading: 0.1,
  }));
  for (let i = 0; i < 4; i += 1)
    await trader.post("/v1/markets", { title: "Long", liquidity: 0.1, indicators });
  await server.stop();
  const folder = scratchFolder();
  const options = { wrapper: ["prlimit", "--fsize=500000"], timeout: 120_000 };
  await assertRefused(["backup", "--db", db, join(folder, "b.db")], /b\.db.*I\/O error/, options);
  assert.deepEqual(readdirSync(folder), []);
  await assertRefused(["verify", "--db", db], /a temporary file: disk I\/O error/, options);
});

test("a backup in a read-only folder can be verified, copied and moved", async (t) => {
  const { db } = await exchangeWithBets(t, 3);
  const folder = join(scratchFolder(), "100% safe? #1");
  mkdirSync(folder);
  const backup = join(folder, "monday.db");
  const { events } = await lavexJson(["backup", "--db", db, backup]);
  chmodSync(backup, 0o400);
  chmodSync(folder, 0o500);
  // Root could write there all the same.
  const wrapper = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
  try {
    assert.equal((await lavexJson(["verify", "--db", backup], { wrapper })).events, events);
    for (const command of ["backup", "move"]) {
      const copy = join(scratchFolder(), "copy.db");
      await lavexJson([command, "--db", backup, copy], { wrapper });
      assert.equal((await lavexJson(["verify", "--db", copy])).events, events);
    }
    assert.deepEqual(readdirSync(folder), ["monday.db"]);
  } finally {
    chmodSync(folder, 0o700);
  }
});

test("a backup clears away what killed ones left, and nothing else", async (t) => {
  const { db } = await exchangeWithBets(t, 20);
  // Freezes a backup while it has its partial file. One that gets past that is started again.
  async function frozenBackup() {
    for (;;) {
      const folder = scratchFolder();
      const child = spawnLavex(["backup", "--db", db, join(folder, "monday.db")]);
      const closed = once(child, "close");
      const has = (pattern) => readdirSync(folder).some((name) => pattern.test(name));
      for (const until = Date.now() + 10_000; !has(/^monday\.db(\.partial-\d+)?$/);)
        assert.ok(Date.now() < until);
      child.kill("SIGSTOP");
      if (has(/partial-\d+$/)) return { folder, child, closed };
      child.kill("SIGKILL");
    }
  }
  const { folder, child, closed } = await frozenBackup();
  const partial = `monday.db.partial-${child.pid}`;
  writeFileSync(join(folder, "notes.partial-1"), "mine");
  await lavexJson(["backup", "--db", db, join(folder, "tuesday.db")]);
  assert.ok(readdirSync(folder).includes(partial));

  child.kill("SIGKILL");
  await closed;
  await lavexJson(["backup", "--db", db, join(folder, "wednesday.db")]);
  assert.deepEqual(readdirSync(folder).sort(), ["notes.partial-1", "tuesday.db", "wednesday.db"]);
});
