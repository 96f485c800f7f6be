import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { binary } from "./support.js";

async function bench(...args) {
  const program = join(dirname(binary), "lavex-bench");
  return JSON.parse((await promisify(execFile)(program, [...args, "--json"])).stdout);
}

for (const { suite } of await bench("--list")) {
  test(`the benchmark suite ${suite} runs`, async () => {
    const rows = await bench(suite, "--quick");
    assert.ok(rows.length > 0);
    for (const row of rows)
      assert.ok(row.skipped || Number.isFinite(row.value), JSON.stringify(row));
  });
}

test("among a crowd, shares match an LMSR and drags land, in every example", async () => {
  const rows = await bench("crowd", "long-lives", "--quick");
  const exact = rows.filter(({ name }) => /LMSR's|kept back|after a close|landed/.test(name));
  assert.equal(exact.length, 6 * 6);
  assert.deepEqual(
    exact.filter(({ met }) => !met),
    [],
  );
});

test("an unknown suite is refused", () =>
  assert.rejects(bench("nonesuch"), { code: 1, stdout: "", stderr: /no suite "nonesuch"/ }));
