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

const stakeSuites = ["stakes", "binned-stakes", "scenarios", "factors"];

/** What each suite must report, whatever the machine's speed: [rows, least, most]. */
const bounds = {
  // Stake ÷ worst case. Below 1 a stake would not cover its loss.
  ...Object.fromEntries(stakeSuites.map((suite) => [suite, [[/: (median|worst)$/, 1, 1.5]]])),
  // Cash ÷ the best possible. Above 1 a sale would free cash that can still be lost.
  selling: [
    [/: (median|lower quartile|worst)$/, 0, 1.000001],
    [/shift after 3 shifts/, 0.95, 1.000001],
  ],
  crowd: [[/cash ÷ the best/, 0.9, 1.001]],
  "long-lives": [[/trades refused/, 0, 0]],
  "sale-times": [[/ 1 bets: sale, cash ÷ stakes/, 0.9, 1]],
  stream: [[/got every event in order/, 10, 10]],
};

/** Holds a row to its unit, and its ratio and verdict to its other columns. */
function checkRow(row) {
  const { value, unit, baseline, ratio, atLeast, atMost, met } = row;
  const shown = JSON.stringify(row);
  assert.ok(Number.isFinite(value), shown);
  if (unit === "s") assert.ok(value > 0, shown);
  if (/^of \d+$/.test(unit))
    assert.ok(Number.isInteger(value) && value >= 0 && value <= Number(unit.slice(3)), shown);
  if (baseline) {
    // A time beside another method's is given as a speed-up.
    const isSpeedup = unit === "s" && /mirt|^R |enumeration|scikit-learn/.test(baseline.name);
    assert.equal(ratio, isSpeedup ? baseline.value / value : value / baseline.value, shown);
  }
  if (atLeast === undefined && atMost === undefined) return;
  const judged = ratio ?? value;
  assert.equal(met, judged >= (atLeast ?? -Infinity) && judged <= (atMost ?? Infinity), shown);
}

for (const { suite } of await bench("--list")) {
  test(`the figures of the benchmark suite ${suite} are consistent and within bounds`, async () => {
    const rows = await bench(suite, "--quick");
    assert.ok(rows.length > 0);
    rows.filter(({ skipped }) => !skipped).forEach(checkRow);
    assert.deepEqual(
      rows.filter(({ skipped }) => skipped?.startsWith("failed")),
      [],
    );
    for (const [pattern, least, most] of bounds[suite] ?? []) {
      const bounded = rows.filter(({ name }) => pattern.test(name));
      assert.ok(bounded.length > 0, `no row matches ${pattern}`);
      for (const { name, value } of bounded)
        assert.ok(value >= least && value <= most, `${name} is ${value}, not ${least} to ${most}`);
    }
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
