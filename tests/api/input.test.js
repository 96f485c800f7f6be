// Bad input gets a 4xx that names the field, and changes nothing.
import assert from "node:assert/strict";
import { test } from "node:test";

import { bet, drag, fourQuestions, openMarket, sharedApi } from "./harness.js";

const server = await sharedApi();
const trader = await server.signUp();
const market = await openMarket(trader);
const balance = await trader.balance();
const bets = `${market.path}/bets`;

async function assertRefused(path, body, field, message = /./) {
  const answer = await trader.request("POST", path, body);
  assert.deepEqual(
    [answer.status, answer.body.details?.field],
    [400, field],
    JSON.stringify(answer.body),
  );
  assert.match(answer.body.message, message);
}

test("a body that is not a JSON object", async () => {
  const notUtf8 = Buffer.from('{"move":"\xff"}', "latin1");
  for (const body of [
    "{",
    "[]",
    "7",
    '{"move":1e400}',
    '{"move":NaN}',
    "{} {}",
    notUtf8,
    '{"a":"\\ud800"}',
  ]) {
    await assertRefused(bets, body, undefined, /^the body /);
  }
  await assertRefused(bets, "[".repeat(1_000_000), undefined, /at most 16 deep/);
  await assertRefused(
    bets,
    `{"a":[${"0,".repeat(1_000_000)}0]}`,
    undefined,
    /at most 300000 values/,
  );
});

test("a bet", async () => {
  const [questionId] = market.questions;
  for (const [body, field, message] of [
    [{}, "move", /required/],
    [{ move: drag(1), dryRun: "true" }, "dryRun", /true or false/],
    [{ move: drag(1), dry_run: true }, "dry_run"],
    ['{"move":{"kind":"latent","mean":1,"sd":1},"dryRun":false,"dryRun":true}', "dryRun", /twice/],
    [{ move: { ...drag(1), extra: { a: 1 } } }, "move.extra"],
    [{ move: { kind: "drag" } }, "move.kind", /latent, news/],
    [{ move: drag("1") }, "move.mean", /a number/],
    [{ move: drag(1, 0) }, "move.sd"],
    [{ move: { kind: "price", questionId, probability: 1 } }, "move.probability", /0\.999999/],
    [{ move: { kind: "price", questionId } }, "move.probability"],
    [{ move: { kind: "price", questionId: market.id, probability: 0.5 } }, "move.questionId"],
    [
      { move: { kind: "price", questionId: Number(questionId), probability: 0.5 } },
      "move.questionId",
      /a string/,
    ],
    [{ move: { kind: "price", index: 0, questionId, probability: 0.5 } }, "move.index", /questionId/],
    [{ move: { kind: "price", index: 4, probability: 0.5 } }, "move.index", /between 0 and 3/],
    [
      { move: { kind: "state", indicators: [{ questionId, loading: 1 }] } },
      "move.indicators[0].loading",
      /0\.99/,
    ],
    [{ move: { kind: "weights", weights: [0.5, 0.5] } }, "move.kind"],
    [{ move: drag(1), budget: -1 }, "budget"],
    [{ move: drag(1), maxStake: 0.0000001 }, "maxStake", /six decimals/],
    [{ move: drag(1), expectedVersion: 1.5 }, "expectedVersion", /whole/],
    [{ move: drag(1), expectedVersion: 2 ** 63 }, "expectedVersion"],
  ]) {
    await assertRefused(bets, body, field, message);
  }
  await assertRefused(`${market.path}/sell`, { fraction: 1.5, minCash: "0" }, "minCash");
});

test("a new market", async () => {
  const sound = { title: "Defence", liquidity: 10, indicators: fourQuestions };
  const withLast = (change) => ({
    indicators: [...fourQuestions, { title: "Last", probability: 0.5, ...change }],
  });
  for (const [change, field, message] of [
    [{ title: " " }, "title"],
    [{ title: "x".repeat(501) }, "title", /500/],
    [{ title: "a\0b" }, "title"],
    [{ liquidity: 0 }, "liquidity"],
    [{ subsidy: 5 }, "liquidity"],
    [{ latent: { sd: -1 } }, "latent.sd"],
    [{ latent: { link: "cauchit" } }, "latent.link", /probit, logit/],
    [{ indicators: fourQuestions.slice(2) }, "indicators", /three/],
    [{ indicators: Array(2001).fill(fourQuestions[0]) }, "indicators", /2,?000/],
    [withLast({ probability: 62 }), "indicators[4].probability"],
    [withLast({ loading: 0.995 }), "indicators[4].loading", /0\.99/],
    [withLast({ title: undefined }), "indicators[4].title"],
    [withLast({ weight: 1.5 }), "indicators[4].weight"],
    [
      withLast({ answers: { kind: "numeric", min: 0, max: 9, scale: "log" } }),
      "indicators[4].answers.min",
      /above 0/,
    ],
    [
      withLast({ answers: { kind: "numeric", min: 0, max: 9, bins: 2.5 } }),
      "indicators[4].answers.bins",
    ],
    [
      withLast({ source: { key: "manifold:a", url: "javascript:alert(1)" } }),
      "indicators[4].source.url",
    ],
    [
      withLast({ source: { key: "manifold:../x", url: "https://manifold.markets/a/b" } }),
      "indicators[4].source.key",
    ],
  ]) {
    await assertRefused("/v1/markets", { ...sound, ...change }, field, message);
  }
});

test("a query", async () => {
  for (const query of [
    "limit=0",
    "limit=1001",
    "limit=1&limit=2",
    "cursor=x",
    "status=done",
    "search=%00",
    "search=%ff",
  ]) {
    await assert.rejects(trader.get(`/v1/markets?${query}`), {
      status: 400,
      field: query.split("=")[0],
    });
  }
});

test("none of that changed anything", async () => {
  assert.deepEqual(
    (await trader.all("/v1/markets")).map(({ version }) => version),
    [1],
  );
  assert.equal((await trader.all("/v1/questions")).length, 4);
  assert.equal(await trader.balance(), balance);
});

test("a repeated bet happens once, even when both arrive together", async () => {
  const once = { "Idempotency-Key": "bet-1" };
  const answers = await Promise.all(
    [1, 2, 3].map(() => trader.post(bets, { move: drag(1) }, once)),
  );
  await bet(trader, market, drag(0.5));
  answers.push(await trader.post(bets, { move: drag(1) }, once));
  for (const answer of answers) assert.deepEqual(answer, answers[0]);
  assert.equal((await trader.all(bets)).length, 2);
  await assert.rejects(trader.post(bets, { move: drag(2) }, once), { code: "idempotencyConflict" });
});

test("text stays text, in answers and in searches", async () => {
  const title = `<b>"100%_ sûr" \\ '; DROP TABLE markets; -- 🎲`;
  const { id } = await openMarket(trader, { title });
  for (const search of ["100%_", "SÛR 🎲", "';"]) {
    const found = await trader.all(`/v1/markets?${new URLSearchParams({ search })}`);
    assert.deepEqual(
      found.map((item) => [item.id, item.title]),
      [[id, title]],
    );
  }
});
