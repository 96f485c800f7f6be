// usage: node run-tests.js BUILD_FOLDER [FOLDER OF tests/ ...]
//
// Runs each C++ test program and each *.test.js file, and ends with the count of their cases.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";

import { capture, onEveryCore } from "./pool.js";

const [buildFolder, ...chosen] = process.argv.slice(2);
const longRuns = ["SANITIZERS", "SEEDS", "KILLS", "CASES", "LONG"];
const timeoutMs = (longRuns.some((name) => process.env[`LAVEX_${name}`]) ? 240 : 10) * 60_000;

function cppPrograms() {
  const listing = execFileSync("ctest", ["--test-dir", buildFolder, "--show-only=json-v1"]);
  return JSON.parse(listing).tests.map(({ name, command }) => ({
    name,
    folder: name,
    command,
    count(output) {
      const summary = /test cases:.*?(\d+) passed \|\s*(\d+) failed \|\s*(\d+) skipped/.exec(
        output,
      );
      return summary?.slice(1).map(Number);
    },
  }));
}

function nodeFiles() {
  const names = readdirSync("tests", { recursive: true }).filter((n) => /\.test\.m?js$/.test(n));
  return names.map((name) => ({
    name,
    folder: name.split("/")[0],
    command: [process.execPath, "--test-reporter=tap", `tests/${name}`],
    count(output) {
      const total = (word) => Number(new RegExp(`^# ${word} (\\d+)`, "m").exec(output)?.[1] ?? 0);
      return [total("pass"), total("fail") + total("cancelled"), total("skipped")];
    },
  }));
}

const summary = ([passed, failed, skipped]) =>
  `${passed} passed, ${failed} failed, ${skipped} skipped`;

const jobs = [...cppPrograms(), ...nodeFiles()].filter(
  (job) => chosen.length === 0 || chosen.includes(job.folder),
);
const unknown = chosen.filter((folder) => !jobs.some((job) => job.folder === folder));
if (unknown.length > 0) {
  console.error(`There are no tests in tests/${unknown[0]}`);
  process.exit(2);
}

const totals = [0, 0, 0];
await onEveryCore(jobs, async ({ name, command: [program, ...args], count }) => {
  const env = { ...process.env, LAVEX_BIN: resolve(buildFolder, "lavex") };
  const { ok, output, seconds } = await capture(program, args, { env, timeout: timeoutMs });
  const counts = count(output) ?? [0, 0, 0];
  // A crash may come before any case is reported as failed, and a program without cases is a fault.
  if (!ok || counts.every((number) => number === 0)) counts[1] ||= 1;
  if (counts[1] > 0) console.log(output);
  console.log(`${name} (${seconds} s): ${summary(counts)}`);
  counts.forEach((number, index) => (totals[index] += number));
});
console.log(summary(totals));
process.exitCode = totals[1] > 0 ? 1 : 0;
