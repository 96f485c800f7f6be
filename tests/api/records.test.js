// Lists, exports and standing orders, and that all of them outlive the server.
import assert from "node:assert/strict";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import {
  assertNear,
  bet,
  drag,
  fourQuestions,
  inParallel,
  lavex,
  micros,
  openMarket,
  resolve,
  sharedApi,
  startApi,
} from "./harness.js";

const server = await sharedApi({ grace: 3600, grant: 100_000 });
const [creator, trader] = [await server.signUp(), await server.signUp()];
const titles = ["=1+1", '@a, "b"', " -2", "Zoë next"];
const market = await openMarket(creator, {
  title: "+SUM(A1)",
  indicators: fourQuestions.map((question, i) => ({ ...question, title: titles[i] })),
});
await inParallel(1100, (i) => bet(trader, market, drag(Math.sin(i) / 10)));
const last = await bet(trader, market, { kind: "news", index: 0, probability: 0.9 });

test("history pages from the opening on, or spreads over the whole life", async () => {
  const history = await trader.all(`${market.path}/history?limit=400`);
  assert.deepEqual(
    history.map(({ version }) => version),
    Array.from({ length: 1102 }, (_, i) => i + 1),
  );
  assert.deepEqual(history.at(-1).latent, last.latent);
  const spread = await trader.all(`${market.path}/history?spread=true&limit=10&detail=latent`);
  assert.deepEqual([spread.length, spread[0].version, spread.at(-1).version], [10, 1, 1102]);
  assert.deepEqual((await trader.get(`${market.path}/history/export?format=json`)).items, history);
});

test("the ledger and the list of bets account for the balance", async () => {
  const sum = (items) => items.reduce((total, { amount }) => total + micros(amount), 0);
  const bets = await trader.all("/v1/me/bets?limit=1000");
  assert.equal(sum(await trader.all("/v1/me/ledger?limit=1000")), micros(await trader.balance()));
  assert.equal(micros(100_000) - sum(bets), micros(await trader.balance()));
  assert.deepEqual(
    [bets[0].kind, bets[0].questionId, bets[0].amount],
    ["news", market.questions[0], last.stake],
  );
  assertNear(bets[0].after.probability, 0.9);
  assert.deepEqual((await trader.get("/v1/me/bets/export?format=json")).items, bets);
});

test("an exported sheet runs no formula", async () => {
  const history = (await trader.get(`${market.path}/history/export`)).split("\r\n");
  assert.equal(
    history[0],
    `"version","time","mean","sd","'=1+1","'@a, ""b""","' -2","Zoë next",` +
      `"kind","accountId","questionId","amount","answer","from","to","shares","orderId"`,
  );
  assert.equal(history.length, 1104);
  assert.deepEqual(history.at(-2).split(",").slice(2, 8).map(Number), [
    last.latent.mean,
    last.latent.sd,
    ...last.indicators.map(({ probability }) => probability),
  ]);
  const [, newest] = (await trader.get("/v1/me/bets/export")).split("\r\n");
  assert.match(newest, /^\d{4}-\d\d-\d\dT[\d:.]+Z,/);
  assert.ok(
    newest.endsWith(
      `,"${market.id}","'+SUM(A1)",1102,"news","'=1+1",${last.stake},,"YES",,,${last.shares},""`,
    ),
  );
});

test("an export answers HEAD without a body, and HTTP/1.0 without chunks", async () => {
  const path = `${market.path}/history/export?format=json`;
  const ask = async (method, version) => {
    const socket = connect(new URL(server.url).port, "127.0.0.1");
    socket.write(`${method} ${path} HTTP/${version}\r\n\r\n`);
    return /^(.*?)\r\n\r\n(.*)$/s.exec(await text(socket)).slice(1);
  };
  for (const version of ["1.0", "1.1"]) {
    const [head, body] = await ask("HEAD", version);
    assert.match(head, /^HTTP\/1.\d 200 .*Content-Disposition: attachment/s);
    assert.equal(body, "");
  }
  const [head, body] = await ask("GET", "1.0");
  assert.doesNotMatch(head, /Transfer-Encoding|Content-Length/i);
  assert.deepEqual(JSON.parse(body), await trader.get(path));
});

test("a standing order reserves its budget, moves the market back, and returns the rest", async () => {
  const guarded = await openMarket(creator);
  const balance = micros(await creator.balance());
  const { id } = await creator.post(`${guarded.path}/orders`, {
    when: "below",
    threshold: -0.2,
    budget: 50,
  });
  assert.equal(micros(await creator.balance()), balance - micros(50));
  const fill = await bet(trader, guarded, drag(-1));
  assertNear(fill.latent.mean, -1);
  const [{ spent }] = await trader.all(`${guarded.path}/orders`);
  const [filled] = await trader.all(`${guarded.path}/bets`);
  assert.deepEqual([filled.orderId, filled.amount, filled.version], [id, spent, fill.version + 1]);
  assertNear((await trader.get(guarded.path)).latent.mean, -0.2, 1e-6);
  assert.equal((await creator.delete(`/v1/orders/${id}`)).status, "cancelled");
  assert.equal(micros(await creator.balance()), balance - micros(spent));
});

test("a crash changes no answer", async () => {
  await resolve(creator, market.questions[1], "YES");
  const paths = [
    market.path,
    `${market.path}/position`,
    `${market.path}/bets`,
    "/v1/me",
    "/v1/markets",
    "/v1/questions",
  ];
  const answers = () => Promise.all(paths.map((path) => trader.get(path)));
  const before = await answers();
  await server.restart("SIGKILL");
  assert.deepEqual(await answers(), before);
});

test("a clean shutdown keeps exactly the bets that it answered", async (t) => {
  const leaving = await startApi({ grant: 100_000 });
  t.after(() => leaving.stop());
  const client = await leaving.signUp();
  const busy = await openMarket(client);
  let stopped;
  const answers = await inParallel(200, (i) => {
    if (i === 100) stopped = leaving.stop();
    return bet(client, busy, drag(Math.sin(i))).catch(() => undefined);
  });
  assert.equal(await stopped, 0);
  assert.match(leaving.log, /"event":"stopped"/);
  await leaving.start();
  assert.equal((await client.get(busy.path)).betCount, answers.filter(Boolean).length);
});

test("`lavex serve` names what stops it from starting", async () => {
  for (const [flags, message] of [
    [
      ["--port", new URL(server.url).port],
      /cannot listen on 127.0.0.1 port \d+: Address already in use/,
    ],
    [["--port", 70_000], /--port must be between/],
    [["--port", 0, "--host", "somewhere"], /'somewhere' is not an IP address/],
    [["--port", 0, "--grant", -1], /--grant must be between/],
  ]) {
    const { status, stderr } = await lavex(["serve", "--db", server.db, ...flags]);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

test("a database URL that cannot be read keeps its password out of the message", async () => {
  for (const rest of ["hush%zz@%2Fnowhere", "hush/x@%2Fnowhere", "x@%2Fhush@", "hush@["]) {
    const { status, stderr } = await lavex(["verify", "--db", `postgres://user:${rest}`]);
    assert.equal(status, 1);
    assert.match(stderr, /the URL cannot be read/);
    assert.doesNotMatch(stderr, /hush/);
  }
});

test("every URL of the app serves its page, under a strict content security policy", async () => {
  const { body, headers } = await trader.request("GET", `/markets/${market.id}?tab=[bets]`);
  const home = await trader.get("/");
  assert.equal(await trader.get("/leaderboard?tab=[bets]"), home);
  // A market's page differs only in its link preview.
  const [before, , after] = home.split(/<!-- (?:end of )?preview -->/);
  assert.ok(body.startsWith(before) && body.endsWith(after), body);
  assert.match(headers.get("content-security-policy"), /^default-src 'self';/);
  assert.doesNotMatch(headers.get("content-security-policy"), /unsafe/);
  const script = await trader.request("GET", /src="(.*?)"/.exec(body)[1]);
  assert.deepEqual(
    [script.headers.get("content-encoding"), script.headers.get("content-type")],
    ["gzip", "text/javascript; charset=utf-8"],
  );
  await assert.rejects(trader.get("/assets/absent.js"), { status: 404 });
});
