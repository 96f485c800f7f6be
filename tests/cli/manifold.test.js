import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { binaryMarket, choiceMarket, startManifold } from "../api/manifold-mock.js";
import { assertNear, scratchFile, sharedServer, signedUpShell } from "./support.js";

const manifold = await startManifold();
const server = await sharedServer({ flags: ["--manifold-url", manifold.url] });
const shell = await signedUpShell(server);
const choice = manifold.add(
  choiceMarket("MULTIPLE_CHOICE", true, [
    ["Ann", 0.7],
    ["Bo", 0.3],
  ]),
);
const ferry = (probability) => manifold.add(binaryMarket({ probability }));
const marketFile = (rows) =>
  scratchFile("m.csv", `title,probability,manifold,answer,loading\n${rows}`);

test("rows and flags mirror Manifold by URL, slug, id, answer and saved JSON", async () => {
  const saved = scratchFile("ferry.json", JSON.stringify(ferry(0.45)));
  const rows = `Our own,0.5\n,,${ferry(0.2).url},,-0.6\n,,${ferry(0.3).slug}\n,,${choice.id},Bo\n,,${saved}\n`;
  const market = await shell.json(["market", "create", marketFile(rows)]);
  const { indicators } = await shell.json([
    "market",
    "add",
    market.id,
    "--manifold",
    ferry(0.9).id,
    "--loading",
    0.7,
  ]);
  [0.5, 0.2, 0.3, 0.3, 0.45, 0.9].forEach((price, at) =>
    assertNear(indicators[at].probability, price, 1e-9),
  );
  [0.5, -0.6, 0.5, 0.5, 0.5, 0.7].forEach((loading, at) =>
    assertNear(indicators[at].loading, loading, 1e-9),
  );
  assert.equal((await server.anonymous.get(`/v1/markets/${market.id}/sources`)).items.length, 5);
});

test("a row that cannot be mirrored is named", async () => {
  const create = (cell) => ["market", "create", marketFile(`a,0.5\nb,0.5\n,,${cell}\n`)];
  await shell.refused(create(choice.id), /line 4: .* has 2 answers/);
  await shell.refused(create("no-such-market"), /line 4: /);
  await shell.refused(
    create(scratchFile("other.json", "{}")),
    /line 4: .* is not a Manifold market's JSON/,
  );
});

test("a multiple-choice market is one question, in any kind of market", async () => {
  const answers = ["Ann", "Bo", "Cy"].map((name, i) => [name, [0.5, 0.3, 0.2][i]]);
  const race = () => manifold.add(choiceMarket("MULTIPLE_CHOICE", true, answers)).id;
  const rows = `a,0.5\nb,0.5\n,,${race()}\n,,${race()},,0.4\n`;
  const { indicators } = await shell.json(["market", "create", marketFile(rows)]);
  assertNear(indicators[2].loading, 0);
  assertNear(indicators[3].loading, 0.4, 1e-6);
  assertNear(indicators[3].distribution[1], 0.3, 1e-6);

  const text = `title,probability if Dry,probability if Wet,manifold\na,0.2,0.8\n,,,${race()}\n`;
  const scenarios = await shell.json(["market", "create", scratchFile("m.csv", text)]);
  const added = await shell.json(["market", "add", scenarios.id, "--manifold", race()]);
  for (const at of [1, 2]) assertNear(added.indicators[at].distribution[0], 0.5, 1e-6);
});

test("a count on a log scale from 0 opens on a log axis", async () => {
  const path = fileURLToPath(new URL("faults/manifold-log-from-zero.csv", import.meta.url));
  const [{ answers, range, distribution }] = (await shell.json(["market", "create", path]))
    .indicators;
  assert.deepEqual([answers.scale, answers.min, answers.closedMax], ["log", 1, true]);
  // A bin is a tenth of a decade wide. The lower tail holds the count 0.
  assertNear(Math.log10(range.median), Math.log10(99), 0.1);
  assert.ok(distribution[0] < 0.01);
});
