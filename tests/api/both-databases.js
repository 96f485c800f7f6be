// The same tests on SQLite and on PostgreSQL.
import { after, describe } from "node:test";

import { startPostgres } from "../support/postgres.js";
import { startApi } from "./harness.js";

/** Starts a server with an admin on each, and calls `define(server, database)` in a suite for each. */
export async function onBothDatabases(options, define) {
  const postgres = await startPostgres();
  const servers = {
    SQLite: await startApi({ admin: true, ...options }),
    PostgreSQL: await startApi({ admin: true, ...options, db: postgres.url }),
  };
  after(async () => {
    for (const server of Object.values(servers)) await server.stop();
    await postgres.stop();
  });
  for (const [database, server] of Object.entries(servers))
    describe(database, () => define(server, database));
}
