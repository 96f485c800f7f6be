// Creating, extending and resolving markets from files.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  assertNear,
  checkout,
  scratchFile,
  sharedServer,
  signedUpShell,
  startServer,
} from "./support.js";

const server = await sharedServer({ grant: 100_000, grace: 3600 });
const shell = await signedUpShell(server);
const file = (text) => scratchFile("harvest.csv", text);
const create = (text, ...flags) => shell.json(["market", "create", file(text), ...flags]);
const show = (market) => shell.json(["market", "show", market.id]);
const three = (a) => `title,probability\n${a} wheat,62%\n${a} barley,0.62\n${a} oats,0.3\n`;

test("a file needs only titles and probabilities", async () => {
  const market = await create(three("plain"));
  assert.equal(market.title, "harvest");
  assertNear(market.deposit, 100, 1e-5);
  for (const [index, expected] of [0.62, 0.62, 0.3].entries()) {
    assertNear(market.indicators[index].probability, expected, 1e-9);
    assertNear(market.indicators[index].loading, 0.5, 1e-9);
  }
});

test("flags override the file's settings, and a dry run opens nothing", async () => {
  const text = `#title,From the file\n#subsidy,7\n#mean,2035\n#sd,8\n${three("flags")}`;
  const market = await create(text, "--title", "By flag", "--liquidity", 3, "--link", "logit");
  assert.deepEqual([market.title, market.liquidity, market.latent.link], ["By flag", 3, "logit"]);
  assertNear(market.latent.mean, 2035, 1e-6);

  const balance = async () => (await shell.json(["account", "show"])).balance;
  const before = await balance();
  assertNear((await create(text, "--dry-run")).deposit, 7, 1e-5);
  assert.match(
    (await shell.run(["market", "create", file(text), "--dry-run"])).stdout,
    /deposit of/,
  );
  assert.equal(await balance(), before);
});

test("a file of forecasts opens, trades and resolves a market by its own columns", async () => {
  const path = file(`day,state,win (%),ev,min,won
May,North,100,9,1,yes
May,South,40,5,1,no
May,East,0,3,1,no
June,North,100,9,1,yes
June,South,10,5,1,no
June,East,30,3,1,no
`);
  const columns = (...named) => named.flatMap((definition) => ["--column", definition]);
  const title = "title=Will Ames win {state}?";
  const forecast = columns(title, "probability=win", "weight=ev", "loading=0.8", "min=");
  const on = (day) => ["--where", `day=${day}`];
  const market = await shell.json([
    "market",
    "create",
    path,
    ...forecast,
    ...on("May"),
    "--threshold",
    9,
  ]);
  for (const [index, [state, probability, weight]] of [
    ["North", 0.999, 9],
    ["South", 0.4, 5],
    ["East", 0.001, 3],
  ].entries()) {
    const indicator = market.indicators[index];
    assert.deepEqual([indicator.title, indicator.weight], [`Will Ames win ${state}?`, weight]);
    assertNear(indicator.probability, probability, 1e-8);
    assertNear(indicator.loading, 0.8, 1e-6);
  }
  assert.match(market.notes[0], /^lines 2 and 4: its probability is kept 0.001 away/);
  // The others have 8 votes between them, so it takes North.
  assert.match(
    (await shell.run(["market", "show", market.id])).stdout,
    /Total: 99.90*% to reach 9/,
  );

  const bet = await shell.json(["bot", path, market.id, ...forecast, ...on("June"), "--budget", 5]);
  assert.deepEqual([bet.bet, bet.notes[0].split(":")[0]], [true, "line 5"]);
  const { resolved } = await shell.json([
    "market",
    "resolve",
    path,
    market.id,
    ...columns(title, "outcome=won"),
    ...on("June"),
  ]);
  assert.deepEqual(
    resolved.map(({ outcome }) => outcome),
    ["YES", "NO", "NO"],
  );

  await shell.refused(["market", "create", path, ...forecast], /line 5: .* is on line 2 already/);
  await shell.refused(["market", "create", path, ...columns("title={area}")], /no column "area"/);
  await shell.refused(["market", "create", file("title,probability\nA,0")], /line 2: .*see --clip/);
});

test("every kind of question is created and resolved from one file", async () => {
  const path = file(`title,probability,min,max,bins,scale,levels,median,low,high,outcome
Rain,40%,,,,,,,,,n/a
Tonnes,,1,1000,37,log,,30,10,90,"1,200.5"
Harvest day,,1 Jul 2031,"Oct. 1st, 2031",,,,2031-08-10,2031-07-31,2031-08-20,14/08/2031
Grade,,,,,,feed|milling|malting,milling,feed,malting,Malting
Frost,10%,,,,,,,,,
`);
  const market = await shell.json(["market", "create", path]);
  assert.deepEqual(
    market.indicators.map(({ answers }) => answers.kind),
    ["yesNo", "numeric", "date", "ordered", "yesNo"],
  );
  assert.equal(market.indicators[1].answers.bins, 37);
  assertNear(market.indicators[1].range.median, 30, 0.1);
  assert.equal(market.indicators[2].answers.max, Date.UTC(2031, 9, 1));

  assert.equal((await shell.json(["market", "resolve", path])).blank, 1);
  assert.deepEqual(
    (await show(market)).indicators.map(({ outcome }) => outcome),
    ["NA", 1200.5, Date.UTC(2031, 7, 14), 2, undefined],
  );
  const again = await shell.json(["market", "resolve", path]);
  assert.deepEqual([again.resolved, again.unchanged], [[], 4]);
  assert.match(
    (await shell.run(["market", "show", market.id])).stdout,
    /cancelled.*Rain\n.*\n.*2031-08-14.*\n.*malting/,
  );
});

test("a bad row is named, and nothing is resolved", async () => {
  const market = await create(three("bad"));
  const resolve = (rows) => [
    "market",
    "resolve",
    file(`title,outcome\nbad wheat,yes\n${rows}`),
    market.id,
  ];
  await shell.refused(resolve("bad oats,maybe"), /line 3: outcome "maybe" is not YES, NO or NA/);
  await shell.refused(resolve("rye,no"), /line 3: title "rye" is not in this market/);
  await shell.refused(resolve("BAD  wheat,no"), /line 3: .* is on line 2 already/);
  assert.equal((await shell.json([...resolve(""), "--dry-run"])).resolved.length, 1);
  assert.equal((await show(market)).version, 1);
});

test("resolving asks which market, where two have the file's questions", async () => {
  const [first, second] = [await create(three("twin")), await create(three("twin"))];
  const outcomes = file("title,outcome\ntwin oats,NO\n");
  await shell.refused(
    ["market", "resolve", outcomes],
    new RegExp(`--market: ${second.id} ${first.id}`),
  );
  await shell.json(["market", "resolve", outcomes, "--market", first.id]);
  assert.deepEqual(
    [(await show(first)).indicators[2].outcome, (await show(second)).version],
    ["NO", 1],
  );
});

test("the server's refusal of a row gives its line", async () => {
  const text = "Notes\n\ntitle,probability,weight\na,0.5,1\nb,0.5,9999999\nc,0.5,1\n";
  await shell.refused(["market", "create", file(text)], /line 5: .*weight/);
});

test("questions are added all or none, and may be shared with another market", async () => {
  const [market, other] = [await create(three("add")), await create(three("other"))];
  const shared = other.indicators[0].questionId;
  const add = (rows) => [
    "market",
    "add",
    market.id,
    file(`title,questionId,probability\nRye,,0.2\n${rows}`),
  ];
  await shell.refused(add(",999999,0.5"), /line 3: .*\(0 questions added\)/);
  const { indicators } = await shell.json(add(`,${shared},0.5`));
  assert.deepEqual(
    indicators.slice(3).map(({ title }) => title),
    ["Rye", "other wheat"],
  );
});

test("a title cannot command the terminal", async () => {
  const market = await create('title,probability\n"a\x1b[2J\x9b2J\r\nb",0.5\n');
  const { stdout } = await shell.run(["market", "show", market.id]);
  assert.match(stdout, / a \[2J 2J b\n/);
});

test("--examples opens each example once, and they take bets", async (t) => {
  const example = await startServer({ flags: ["--examples"] });
  t.after(() => example.stop());
  await example.restart();
  const markets = await example.anonymous.all("/v1/markets");
  assert.equal(markets.length, readdirSync(join(checkout, "examples/markets")).length);
  assert.ok(markets.some(({ latent }) => latent.kind === "classes"));
  assert.ok(markets.some(({ regions }) => regions.some(({ name }) => name === "War")));

  const timeline = markets.find(({ latent }) => latent.unit === "year");
  const trader = await signedUpShell(example);
  const bet = await trader.json(["bet", timeline.id, "--mean", 2033]);
  assert.ok(bet.indicators[0].range.median < Date.UTC(2033, 0, 1));
});
