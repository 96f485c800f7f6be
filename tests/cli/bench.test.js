import assert from "node:assert/strict";
import { test } from "node:test";

import { assertRefused, lavexJson } from "./support.js";

for (const { suite } of await lavexJson(["bench", "--list"])) {
  test(`the benchmark suite ${suite} runs`, async () => {
    const rows = await lavexJson(["bench", suite, "--quick"]);
    assert.ok(rows.length > 0);
    for (const row of rows)
      assert.ok(row.skipped || Number.isFinite(row.value), JSON.stringify(row));
  });
}

test("among a crowd, shares match an LMSR and drags land, in every example", async () => {
  const rows = await lavexJson(["bench", "crowd", "long-lives", "--quick"]);
  const exact = rows.filter(({ name }) => /LMSR's|kept back|after a close|landed/.test(name));
  assert.equal(exact.length, 6 * 6);
  assert.deepEqual(
    exact.filter(({ met }) => !met),
    [],
  );
});

test("an unknown suite is refused", () =>
  assertRefused(["bench", "nonesuch"], /no suite "nonesuch"/));
