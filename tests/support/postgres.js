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

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Returns `{url, crashAndRestart, stop}`. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "lavex-postgres-"));
  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  const [port, password] = [await freePort(), randomUUID()];
  const url = `postgres://lavex:${password}@127.0.0.1:${port}/postgres?sslmode=disable`;
  writeFileSync(passwordFile, password);
  if (isRoot) execFileSync("chown", ["-R", "postgres:", folder]);
  run("initdb", "-D", data, "-U", "lavex", "-A", "scram-sha-256", "--pwfile", passwordFile, "-N");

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
    child.kill("SIGQUIT");
    await once(child, "close");
  }
  await start();
  return {
    url,
    crashAndRestart: () => crash().then(start),
    stop: () => crash().then(() => rmSync(folder, { recursive: true })),
  };
}
