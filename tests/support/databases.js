import { join } from "node:path";
import { after } from "node:test";

import { scratchFolder } from "./command.js";
import { startPostgres } from "./postgres.js";

/** A new database of each kind, as `[name, db]`, for all the tests of a file. */
export async function bothDatabases() {
  const postgres = await startPostgres();
  after(() => postgres.stop());
  return [
    ["SQLite", join(scratchFolder(), "lavex.db")],
    ["PostgreSQL", postgres.url],
  ];
}
