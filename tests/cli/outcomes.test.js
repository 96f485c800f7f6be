// Outcomes in files that could pay the wrong tail.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { scratchFile, sharedServer, signedUpShell } from "./support.js";

const server = await sharedServer({ grace: 3600, grant: 100_000 });
const shell = await signedUpShell(server);

const fault = (name) => fileURLToPath(new URL(`faults/${name}.csv`, import.meta.url));
const file = (text) => scratchFile("market.csv", text);
const create = (path) => shell.json(["market", "create", path]);
const resolving = ({ id, indicators }, outcome) => [
  ...["market", "resolve", "--market", id],
  file(`title,outcome\n${indicators[0].title},${outcome}\n`),
];
const readAs = async (market, outcome) =>
  (await shell.json([...resolving(market, outcome), "--dry-run"])).resolved[0].outcome;

test("a year of two digits is refused where its century is in doubt", async () => {
  const market = await create(fault("two-digit-year-market"));
  const doubt = /line 2: .*write the year with four digits/;
  await shell.refused(["market", "resolve", fault("two-digit-year-outcome")], doubt);
  await shell.refused(resolving(market, "1/1/00"), doubt);
  assert.equal(await readAs(market, "1/1/60"), Date.UTC(2060));
  const closing = (date) => [
    "market",
    "create",
    file(`title,probability,closes\nA?,0.5,${date}\n`),
  ];
  await shell.refused(closing("1/1/70"), doubt);
  await shell.refused(closing("1970-01-01"), /line 2: .*has passed/);
});

test("a date beyond the range needs no value", async () => {
  const market = await create(fault("date-question"));
  for (const text of ["never", "ABOVE", ">9000", "After 11 July 2031"])
    assert.equal(await readAs(market, text), "ABOVE");
  assert.equal(await readAs(market, "before 2031-07-01"), "BELOW");
  await shell.refused(
    resolving(market, "after 2031-07-05"),
    /could lie inside the question's range/,
  );
  const { stdout } = await shell.run(["market", "resolve", fault("outcome-beyond-range")]);
  assert.match(stdout, /after 2031-07-11 +When does it ship\?/);
  assert.equal(
    (await server.anonymous.get(`/v1/markets/${market.id}`)).indicators[0].outcome,
    "ABOVE",
  );
  assert.equal(
    (await shell.json(["market", "resolve", fault("outcome-beyond-range")])).unchanged,
    1,
  );
});

test("so does a number, but its bound must leave the whole range out", async () => {
  const market = await create(
    file("title,min,max,median,low,high\nHow many?,10,9000,500,100,900\n"),
  );
  for (const text of [">9000", "at least 9001"]) assert.equal(await readAs(market, text), "ABOVE");
  for (const text of ["< 10", "under 5"]) assert.equal(await readAs(market, text), "BELOW");
  for (const text of [">=9000", "<=10", "over 50"])
    await shell.refused(resolving(market, text), /could lie inside/);
  await shell.refused(resolving(market, "never"), /is not a number/);
});
