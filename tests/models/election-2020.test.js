// Runs the commands of docs/modellers/election.md on the published files.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { binary, checkout, lavexJson, publicData, scratchFolder } from "./support.js";
import { sharedServer, signedUpShell, sum, words } from "./support.js";

const polls = publicData("election-2020/president_polls.csv");
const results = publicData("election-2020/election_results_presidential.csv");

test("the 2020 election needs no script", { skip: polls.skip }, async () => {
  const shell = await signedUpShell(await sharedServer());
  const folder = scratchFolder();
  for (const { path } of [polls, results]) symlinkSync(path, join(folder, basename(path)));
  const page = readFileSync(join(checkout, "docs/modellers/election.md"), "utf8");
  const blocks = [...page.matchAll(/^```sh\n([^]*?)^```$/gm)].map(([, text]) => text);
  const keep = (name, command) => `lavex ${command} $MARKET --json > ${name}.json\n`;
  blocks[1] += keep("opened", "market show");
  blocks[2] += keep("position", "position");
  const { stdout } = await promisify(execFile)(
    "bash",
    ["-euo", "pipefail", "-c", blocks.join("")],
    { cwd: folder, env: { ...shell.env, PATH: `${dirname(binary)}:${process.env.PATH}` } },
  );
  const kept = (name) => JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
  const { indicators, total } = kept("opened");
  assert.deepEqual([indicators.length, sum(indicators.map(({ weight }) => weight))], [56, 538]);
  assert.equal(total.threshold, 270);
  assert.match(stdout, /Electoral votes/);
  assert.equal(kept("position").betCount, 1);

  assert.match(stdout, /Would resolve 0 questions .* 56 had that outcome already/);

  // Biden won 306 electoral votes.
  const rows = readFileSync(join(folder, "august.csv"), "utf8").trim().split("\n").slice(2);
  const won = rows.map((row) => row.split(",")).filter((cells) => cells[3] === "YES");
  assert.equal(sum(won.map((cells) => Number(cells.at(-1)))), 306);
  const { brier } = await lavexJson(["score", join(folder, "august.csv")]);
  assert.ok(brier < 0.05);
  // Once by its own outcomes, and once by the results file.
  assert.ok(stdout.split(` ${brier.toFixed(5)} `).length > 2);
});

test("electoral votes follow the census", { skip: polls.skip }, async () => {
  for (const [day, texas, ohio] of [
    ["2020-11-03", 38, 18],
    ["2024-08-01", 40, 17],
  ]) {
    const { forecasts } = await lavexJson([
      ...["polls", polls.path, "--history", results.path, "--where", "end_date=2020-08-13"],
      ...words(`--for Biden --against Trump --election ${day}`),
      ...words("--for-party DEM --against-party REP --model average"),
    ]);
    const votes = Object.fromEntries(forecasts.map(({ state, weight }) => [state, weight]));
    assert.deepEqual([votes.Texas, votes.Ohio, votes.Maine], [texas, ohio, 2]);
    assert.equal(sum(Object.values(votes)), 538);
  }
});

test("polls alone say why they have no electoral votes", { skip: polls.skip }, async () => {
  const flags = words("--for Biden --against Trump --election 2020-11-03 --model average");
  const { notes } = await lavexJson(["polls", polls.path, ...flags]);
  assert.match(notes.at(-1), /no electoral votes, since only 4\d of the 51 .*--history/);
});
