// Lavex as it is installed, away from the checkout.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { Client, binary, checkout, scratchFolder } from "../support/index.js";

const build = dirname(binary);
const skip = Boolean(process.env.LAVEX_SANITIZERS) && "a sanitized build is not packaged";
const run = (program, ...args) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });

async function assertServes(t, prefix) {
  const server = spawn(join(prefix, "bin/lavex"), ["serve", "--port", "0", "--examples"], {
    cwd: scratchFolder(),
    env: {},
    timeout: 60_000,
  });
  t.after(() => server.kill());
  const [line] = await once(createInterface(server.stdout), "line");
  const client = new Client({ url: /http:\S+/.exec(line)[0] });
  const script = /src="(\/assets\/[^"]+\.js)"/.exec(await client.get("/"))[1];
  assert.ok((await client.get(script)).length > 1000);
  const examples = readdirSync(join(prefix, "share/doc/lavex/examples/markets"));
  assert.equal((await client.all("/v1/markets")).length, examples.length);
}

function assertLearnsApartFromServer(prefix) {
  assert.match(run(join(prefix, "bin/lavex"), "learn", "--help"), /--outcome/);
  assert.doesNotMatch(run("ldd", join(prefix, "bin/lavex")), /xgboost/);
}

test("cmake --install gives the exchange and find_package(Lavex)", { skip }, async (t) => {
  const [prefix, project] = [scratchFolder(), scratchFolder()];
  run("cmake", "--install", build, "--prefix", prefix);
  await assertServes(t, prefix);
  assertLearnsApartFromServer(prefix);

  cpSync(join(checkout, "examples/library"), project, { recursive: true });
  run("cmake", "-S", project, "-B", project, "-G", "Ninja", `-DCMAKE_PREFIX_PATH=${prefix}`);
  assert.ok(!run("ninja", "-C", project, "-v").includes(checkout), "the build reads the checkout");
  const lines = run(join(project, "one_bet")).trim().split("\n");
  const { deposit, stake, price, shares, payout, winnings } = Object.fromEntries(
    lines.map((line) => line.split(" ")),
  );

  // The price is Φ(0.8 · 0.5). By Sheppard's formula, each of the six split outcomes opens at:
  const leastLikely = (1 - 2 * (1 / 8 + (3 * Math.asin(0.64)) / (4 * Math.PI))) / 6;
  assert.equal(price, "0.655422");
  assert.ok(Math.abs(deposit - 100 * (2 - Math.log(leastLikely))) < 1e-5);
  assert.ok(Math.abs(shares - 100 * Math.log1p(Math.expm1(0.2) / 0.6554217416)) < 1e-4);
  assert.equal(winnings, shares);
  // P(all YES) is 0.290799 by Sheppard, and after the drag the integral of Φ((4z + 2) / 3)³ φ(z).
  assert.ok(
    Math.abs(payout - stake - 100 * Math.log(0.4548248439 / (1 / 2 - 3 * leastLikely))) < 1e-5,
  );
});

test("the Debian package names its dependencies, and serves", { skip }, async (t) => {
  const [folder, root] = [scratchFolder(), scratchFolder()];
  run("cpack", "--config", join(build, "CPackConfig.cmake"), "-B", folder);
  const deb = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".deb")),
  );
  assert.match(run("dpkg-deb", "--field", deb, "Depends"), /libsodium23.*libsqlite3-0.*libxgboost0/);
  run("dpkg-deb", "--extract", deb, root);
  await assertServes(t, join(root, "usr"));
  assertLearnsApartFromServer(join(root, "usr"));
});
