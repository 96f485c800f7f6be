// A PostgreSQL server of the test's own, on a free loopback port.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { eventually } from "./client.js";

const isRoot = process.getuid() === 0;
const options = {
  cwd: "/",
  stdio: "ignore",
  env: { ...process.env, PATH: `${process.env.PATH}:/usr/lib/postgresql/15/bin` },
};
// PostgreSQL refuses to run as root, and must not outlive the test.
const asPostgres = [
  "--pdeathsig=QUIT",
  ...(isRoot ? ["--reuid=postgres", "--regid=postgres", "--clear-groups"] : []),
];
const run = (...words) => execFileSync("setpriv", [...asPostgres, ...words], options);

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "lavex-postgres-"));
  if (isRoot) execFileSync("chown", ["postgres:", folder]);
  return folder;
}

/** The URL of whichever of these servers takes writes. */
export function urlOf(...servers) {
  const hosts = servers.map(({ port }) => `127.0.0.1:${port}`).join(",");
  return `postgres://lavex:${servers[0].password}@${hosts}/postgres?sslmode=disable`;
}

async function serve(folder, password) {
  const [data, port] = [join(folder, "data"), await freePort()];
  const url = urlOf({ port, password });
  let child;
  async function start() {
    // Without flushes it still survives its own crash.
    const flags = ["-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", "--fsync=off"];
    child = spawn("setpriv", [...asPostgres, "postgres", ...flags], options);
    await eventually(async () => {
      const [status] = await once(spawn("pg_isready", ["-d", url], options), "close");
      return status === 0;
    });
  }
  async function crash() {
    if (child.kill("SIGQUIT")) await once(child, "close");
  }
  await start();
  return {
    url,
    port,
    password,
    start,
    crash,
    crashAndRestart: () => crash().then(start),
    stop: () => crash().then(() => rmSync(folder, { recursive: true })),
    /** Runs a statement, and returns what it gave as text. */
    sql: (statement) =>
      execFileSync("psql", ["-XAt", "-d", url, "-c", statement], { ...options, stdio: "pipe" })
        .toString()
        .trim(),
    /** Starts a standby that streams from this server. */
    startStandby() {
      const copy = newFolder();
      run("pg_basebackup", "-d", url, "-D", join(copy, "data"), "-R", "-N", "-c", "fast");
      return serve(copy, password);
    },
  };
}

export function startPostgres() {
  const [folder, password] = [newFolder(), randomUUID()];
  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  writeFileSync(passwordFile, password, { mode: 0o644 });
  run("initdb", "-D", data, "-U", "lavex", "-A", "scram-sha-256", "--pwfile", passwordFile, "-N");
  return serve(folder, password);
}
