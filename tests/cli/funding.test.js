// Funding a market from the shell.
import assert from "node:assert/strict";
import { test } from "node:test";

import { assertNear, scratchFile, sharedServer, signedUpShell } from "./support.js";

const server = await sharedServer({ admin: true });
const [creator, funder] = [await signedUpShell(server), await signedUpShell(server)];
const file = scratchFile("rain.csv", "title,probability\nRain,50%\n");
const create = ["market", "create", file, "--liquidity", 5];

test("a thin market says how far 10 credits move it, and what to do", async () => {
  for (const more of [[], ["--dry-run"]]) {
    const { stdout } = await creator.run([...create, ...more]);
    // 1 - 0.5 · exp(-10 / 5), and 20 · log 2 rounded up.
    assert.match(stdout, /10 credits move a price from 50(\.0)?% to 93(\.2)?%/);
    assert.match(stdout, /raise the liquidity to 20\. That takes a deposit of 14 credits/);
  }
});

test("anyone funds a market, its creator asks the house, and an admin agrees", async () => {
  const fund = ["market", "fund", (await creator.json(create)).id];
  const { stdout } = await funder.run([...fund, "--liquidity", 15, "--dry-run"]);
  assert.match(stdout, /deposit of 10\.397\d* credits\. After it, .* to (70|69\.7)%/);
  await funder.refused(fund, /--subsidy or --liquidity/);
  await funder.refused([...fund, "--liquidity", 15, "--max-deposit", 10], /above/);
  await funder.refused([...fund, "--from-house"], /only an admin/);
  assert.equal((await funder.json([...fund, "--liquidity", 15])).liquidity, 20);
  assertNear((await funder.json(["account", "show"])).balance, 1000 - 15 * Math.log(2), 1e-5);

  await creator.refused([...fund, "--ask-house", "--subsidy", 5], /by itself/);
  assert.equal((await creator.json([...fund, "--ask-house"])).fundingRequested, true);
  await server.admin.patch(`/v1/accounts/${funder.account.id}`, { admin: true });
  assert.equal((await funder.json([...fund, "--from-house"])).liquidity, 120);
});
