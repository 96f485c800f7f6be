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

test("an unknown suite is refused", () =>
  assertRefused(["bench", "nonesuch"], /no suite "nonesuch"/));
