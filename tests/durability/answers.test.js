// schema-4-answers.db.gz was written under schema 4. In each of its two markets "trader" moved the
// one question from 50% to 80%, at a liquidity of 50. Then:
// - "Stuck" was resolved NO and cancelled, and the answer was withdrawn.
// - "Corrected" had "A?" reworded to "NOT A?", and an admin corrected its NO to YES.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";

import {
  assertVerified,
  Client,
  eventually,
  lavexJson,
  scratchFile,
  startServer,
} from "../support/index.js";

const stored = gunzipSync(readFileSync(new URL("schema-4-answers.db.gz", import.meta.url)));
const server = await startServer({ db: scratchFile("lavex.db", stored) });
after(() => server.stop());
const trader = new Client(
  server,
  await lavexJson(["admin", "trader", "--db", server.db, "--promote"]),
);
const [corrected, stuck] = (await trader.all("/v1/markets")).map(({ id }) => `/v1/markets/${id}`);

test("a cancelled market that a withdrawal left waiting settles after the upgrade", async () => {
  await eventually(async () => (await trader.get(stuck)).status === "settled");
  assert.equal((await trader.get(stuck)).indicators[0].outcome, "NA");
  await assertVerified(server);
});

test("earlier edits, answers and an admin's correction are recovered from the log", async () => {
  const [{ questionId, resolvedByAdmin, rewordedAt }] = (await trader.get(corrected)).indicators;
  assert.equal(resolvedByAdmin, true);
  const versions = await trader.all(`/v1/questions/${questionId}/versions`);
  assert.deepEqual(
    versions.map(({ title }) => title),
    ["NOT A?", "A?"],
  );
  assert.equal(rewordedAt, versions[0].at);
  assert.equal((await trader.all(`${corrected}/bets`))[0].questionTitle, "A?");
  const told = (await trader.all("/v1/me/notifications")).filter(
    ({ kind, question }) => kind === "resolution" && question.id === questionId,
  );
  assert.deepEqual(
    told.map(({ outcome }) => outcome),
    ["YES", "NO"],
  );
});
