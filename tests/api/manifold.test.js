import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import {
  assertNear,
  bet,
  checkout,
  drag,
  eventually,
  openMarket,
  resolve,
  sharedApi,
  startApi,
} from "./harness.js";
import { binaryMarket, choiceMarket, pseudoNumericMarket, startManifold } from "./manifold-mock.js";

const manifold = await startManifold();
const server = await sharedApi({
  admin: true,
  grace: 3600,
  flags: ["--manifold-url", manifold.url, "--manifold-poll", 0.02],
});
const creator = await server.signUp();
const offers = async (body) => (await creator.post("/v1/manifold/indicators", body)).items;
const offersOf = (market, more) => offers({ saved: JSON.stringify(market), ...more });

// Mirrors one offer as an ordinary market. It is made final afterwards, which ends its polling.
async function mirror(t, source, answer, change = (offer) => offer) {
  const indicator = change((await offersOf(manifold.add(source), { answer }))[0]);
  const market = await openMarket(creator, { indicators: [indicator], liquidity: 1 });
  const path = `/v1/questions/${market.questions[0]}`;
  t.after(() =>
    resolve(server.admin, market.questions[0], "NA").then(() =>
      server.admin.post(`${path}/finalize`),
    ),
  );
  const becomes = (field, value) =>
    eventually(async () => isDeepStrictEqual((await creator.get(path))[field], value));
  const seen = async () => (await creator.get(`${market.path}/sources`)).items[0];
  return { ...market, becomes, seen };
}

test("a market is found by URL, slug, id or saved JSON", async () => {
  const source = manifold.add(binaryMarket());
  const expected = [
    {
      title: source.question,
      criteria: source.textDescription,
      answers: { kind: "yesNo" },
      probability: 0.2,
      source: { key: `manifold:${source.id}`, url: source.url },
    },
  ];
  for (const market of [` ${source.url}/?r=abc#comments `, source.slug, source.id])
    assert.deepEqual(await offers({ market }), expected);
  assert.deepEqual(await offersOf(source), expected);
  await assert.rejects(offers({ market: "no-such-slug" }), { code: "notFound" });
});

test("only a name ever reaches the base URL, and no redirect is followed", async () => {
  const elsewhere = await startManifold();
  manifold.calls.length = 0;
  for (const market of [`${elsewhere.url}/v0/market/x`, "..", "a%2Fb", "a b", ""])
    await assert.rejects(offers({ market }), { field: "market" });
  assert.deepEqual(manifold.calls, []);
  manifold.failure = [302, { Location: `${elsewhere.url}/v0/market/x` }];
  await assert.rejects(offers({ market: "x" }), { code: "manifoldUnavailable" });
  manifold.failure = undefined;
  assert.deepEqual(elsewhere.calls, []);
});

test("what cannot be mirrored is refused by name", async () => {
  await assert.rejects(offersOf(binaryMarket({ outcomeType: "POLL" })), /type POLL/);
  await assert.rejects(offersOf(binaryMarket({ resolution: "YES" })), /nothing left to resolve/);
  for (const saved of ["<html>", "[]", '{"outcomeType":"BINARY"}', "[".repeat(100_000)]) {
    await assert.rejects(offers({ saved }), { code: "unusableManifoldMarket" });
  }
});

test("a yes/no market opens at its price, shows the current one, and follows its resolution", async (t) => {
  const source = binaryMarket({ closeTime: Date.now() + 1e9 });
  const market = await mirror(t, source);
  assertNear(market.indicators[0].probability, 0.2);
  Object.assign(source, { probability: 0.35, closeTime: source.closeTime + 5 });
  await eventually(async () => (await market.seen()).probability === 0.35);
  await market.becomes("closesAt", source.closeTime);
  for (const [resolution, outcome] of [
    ["NO", "NO"],
    [undefined, undefined],
    ["MKT", { probability: 0.62 }],
    ["YES", "YES"],
    ["CANCEL", "NA"],
  ]) {
    Object.assign(source, { resolution, resolutionProbability: 0.6204 });
    await market.becomes("outcome", outcome);
  }
});

test("an answer resolves by the winner's id, or by itself", async (t) => {
  const answers = [
    ["Red", 0.5],
    ["Green", 0.3],
    ["Other", 0.2],
  ];
  const [race, list] = [
    choiceMarket("MULTIPLE_CHOICE", true, answers),
    choiceMarket("MULTIPLE_CHOICE", false, answers),
  ];
  assert.deepEqual(
    (await offersOf(race)).slice(1).map(({ title, probability }) => [title.split(": ")[1], probability]),
    answers,
  );
  const [green, red] = [await mirror(t, race, "Green"), await mirror(t, list, "answer0")];
  race.resolution = "CHOOSE_MULTIPLE";
  Object.assign(list, { resolution: "MKT" }).answers[0].resolution = "YES";
  await red.becomes("outcome", "YES");
  Object.assign(list.answers[0], { resolution: "MKT", resolutionProbability: 0.8 });
  await red.becomes("outcome", { probability: 0.8 });
  await green.becomes("status", "closed");
  assert.equal((await green.seen()).needsResolver, true);
  race.resolution = "answer2";
  await green.becomes("outcome", "NO");
});

test("numeric and date markets keep their buckets as bins", async (t) => {
  const number = choiceMarket("NUMBER", true, [
    ["-10-0", 0.25],
    ["0-10", 0.5],
    ["10-20", 0.25],
  ]);
  const [{ answers, distribution }] = await offersOf(number);
  const axis = { kind: "numeric", min: -10, max: 20, bins: 3, scale: "linear" };
  assert.deepEqual(answers, { ...axis, closedMin: true, closedMax: true });
  assert.deepEqual(distribution, [0.25, 0.5, 0.25]);
  const years = [2030, 2031, 2032, 2033].map((year) => [String(year), 0.25, Date.UTC(year, 6, 2)]);
  const dates = choiceMarket("DATE", true, years);
  const uneven = choiceMarket("MULTI_NUMERIC", true, [
    ["few", 0.8, 1],
    ["some", 0.15, 10],
    ["many", 0.05, 100],
  ]);
  const pseudo = pseudoNumericMarket({ min: 1, max: 100, isLogScale: true, probability: 0.5 });
  const mirrors = [
    await mirror(t, number),
    await mirror(t, dates),
    await mirror(t, uneven),
    await mirror(t, pseudo),
  ];
  assert.deepEqual(
    mirrors.map(({ indicators }) => indicators[0].answers.kind),
    ["numeric", "date", "ordered", "numeric"],
  );
  assertNear(mirrors[3].indicators[0].range.median, 10, 1e-6);
  await eventually(async () => (await mirrors[0].seen()).range);
  const { range } = await mirrors[0].seen();
  for (const [name, value] of Object.entries({ low: -6, median: 5, high: 16 }))
    assertNear(range[name], value);
  for (const source of [number, dates, uneven]) source.resolution = "answer2";
  Object.assign(pseudo, { resolution: "MKT", resolutionProbability: 1 });
  for (const [i, outcome] of [15, years[2][2], 2, 100].entries())
    await mirrors[i].becomes("outcome", outcome);
  const thresholds = await offersOf(choiceMarket("DATE", false, years));
  assert.deepEqual(
    thresholds.map((offer) => offer.answers.kind),
    Array(4).fill("yesNo"),
  );
});

// Release 0.1 recorded no answers' ids.
const withoutIds = ({ source: { key, url }, ...offer }) => ({ ...offer, source: { key, url } });
// Earlier imports have two open tails, and opened at a range.
const asRange = (offer, answers) => ({
  ...offer,
  answers,
  distribution: undefined,
  range: { low: 5, median: 15, high: 25 },
});
const evenly = (type, buckets) =>
  choiceMarket(
    type,
    true,
    buckets.map(([text, midpoint]) => [text, 1 / buckets.length, midpoint]),
  );
const colours = () => evenly("MULTIPLE_CHOICE", [["Red"], ["Green"], ["Blue"], ["Other"]]);
const tens = [
  ["0-10", 5],
  ["10-20", 15],
  ["20-30", 25],
];

test("Other includes the answers that are added after its import", async (t) => {
  const race = colours();
  const earlier = [await mirror(t, race, "Other"), await mirror(t, race, "Other", withoutIds)];
  race.answers[3].probability = 0.125;
  race.answers.push({ id: "late", text: "Pink", probability: 0.125, createdTime: Date.now() + 1 });
  const later = await mirror(t, race, "Other");
  await eventually(async () => (await later.seen()).probability === 0.125);
  for (const other of earlier) assert.equal((await other.seen()).probability, 0.25);
  race.resolution = "late";
  for (const other of earlier) await other.becomes("outcome", "YES");
  await later.becomes("outcome", "NO");
});

test("answers that sum to one are one choice, in which Other takes those added later", async (t) => {
  const race = choiceMarket("MULTIPLE_CHOICE", true, [
    ["Red", 0.5],
    ["red", 0.3],
    ["Other", 0.2],
  ]);
  const choice = await mirror(t, race);
  const [{ answers, distribution, loading }] = choice.indicators;
  assert.deepEqual(answers, { kind: "choice", levels: ["Red", "red (2)", "Other"] });
  [0.5, 0.3, 0.2].forEach((price, answer) => assertNear(distribution[answer], price, 1e-6));
  assertNear(loading, 0);

  race.answers[2].probability = 0.125;
  race.answers[0].probability = 0.325;
  race.answers.push({ id: "late", text: "Pink", probability: 0.25, createdTime: Date.now() + 1 });
  await eventually(async () => Math.abs((await choice.seen()).distribution?.[2] - 0.375) < 1e-9);
  for (const [resolution, weights, outcome] of [
    ["answer1", undefined, 1],
    ["late", undefined, 2],
    ["CHOOSE_MULTIPLE", { answer0: 0.4, answer2: 0.1, late: 0.5 }, { distribution: [0.4, 0, 0.6] }],
    ["CHOOSE_MULTIPLE", { answer2: 0.5, late: 0.5 }, 2],
    ["CANCEL", undefined, "NA"],
  ]) {
    Object.assign(race, { resolution, weights });
    await choice.becomes("outcome", outcome);
  }
});

test("buckets open at their prices", async (t) => {
  const prices = [0.45, 0.05, 0.05, 0.45];
  for (const midpoints of [
    [5, 15, 25, 35],
    [1, 10, 100, 1000],
  ]) {
    const buckets = midpoints.map((midpoint, i) => [`Bucket ${i}`, prices[i], midpoint]);
    const [{ distribution }] = (await mirror(t, choiceMarket("MULTI_NUMERIC", true, buckets)))
      .indicators;
    assert.equal(distribution.length, 4);
    prices.forEach((price, bucket) => assertNear(distribution[bucket], price, 1e-6));
  }
});

test("a pseudo-numeric market opens inside its range, even at an end of it", async (t) => {
  for (const [min, max, isLogScale] of [
    [0, 100, false],
    [0, 9999, true],
    [0, 5, true],
    [-50, 950, true],
    [1000, 1e6, true],
  ]) {
    for (const probability of [0, 0.02, 0.99, 1]) {
      const offer = (await offersOf(pseudoNumericMarket({ min, max, isLogScale, probability })))[0];
      const body = { title: "A number", indicators: [offer], liquidity: 1 };
      const { low, high } = (await creator.post("/v1/market-previews", body)).indicators[0].range;
      assert.ok(min <= low && high <= max, `${low} to ${high} for ${min} to ${max}`);
    }
  }
  const visitors = pseudoNumericMarket({ min: 0, max: 9999, isLogScale: true });
  const count = await mirror(t, visitors);
  Object.assign(visitors, { resolution: "MKT", resolutionProbability: 0 });
  await count.becomes("outcome", 0);
});

test("open-ended buckets are the tails", async (t) => {
  const count = evenly("MULTI_NUMERIC", [["Below 0", -5], ...tens, ["30 or more", 35]]);
  const number = await mirror(t, count);
  const axis = { kind: "numeric", min: 0, max: 30, bins: 3, scale: "linear" };
  assert.deepEqual(number.indicators[0].answers, axis);
  assertNear(number.indicators[0].range.median, 15);
  for (const [winner, outcome] of [
    [4, "ABOVE"],
    [0, "BELOW"],
    [3, 25],
  ]) {
    count.resolution = `answer${winner}`;
    await number.becomes("outcome", outcome);
  }
  const years = ["2027", "2028", "2029", "2030 or later / never"];
  const when = evenly(
    "DATE",
    years.map((text, i) => [text, Date.UTC(2027 + i, 6, 2)]),
  );
  const date = await mirror(t, when);
  when.resolution = "answer3";
  await date.becomes("outcome", "ABOVE");
});

test("an open-ended bucket that release 0.1 made a bin is left to a person", async (t) => {
  const count = evenly("MULTI_NUMERIC", [...tens, ["30 or more", 35]]);
  const answers = { kind: "numeric", min: 0, max: 40, bins: 4 };
  const old = await mirror(t, count, undefined, (offer) => asRange(withoutIds(offer), answers));
  count.resolution = "answer1";
  await old.becomes("outcome", 15);
  count.resolution = "answer3";
  await old.becomes("status", "closed");
  assert.equal((await old.seen()).needsResolver, true);
});

test("a renamed bucket still resolves", async (t) => {
  const uneven = evenly("MULTI_NUMERIC", [
    ["few", 1],
    ["some", 10],
    ["many", 100],
  ]);
  const number = evenly(
    "NUMBER",
    tens.map(([text]) => [text]),
  );
  for (const [source, outcome] of [
    [uneven, 1],
    [number, 15],
  ]) {
    const mirrors = [await mirror(t, source), await mirror(t, source, undefined, withoutIds)];
    source.answers[1].text = "a dozen";
    source.resolution = "answer1";
    for (const one of mirrors) await one.becomes("outcome", outcome);
  }
});

test("a closed market is refused, and a question with no close time follows Manifold's", async (t) => {
  await assert.rejects(offersOf(binaryMarket({ closeTime: Date.now() - 1 })), /has closed/);
  const [closing, extended] = [binaryMarket(), binaryMarket()];
  const mirrors = [await mirror(t, closing), await mirror(t, extended)];
  closing.closeTime = Date.now() - 1;
  extended.closeTime = Date.now() + 1e9;
  await mirrors[0].becomes("status", "closed");
  await mirrors[1].becomes("closesAt", extended.closeTime);
});

test("of several winners, an answer with no weight loses and the others pay theirs", async (t) => {
  const race = colours();
  const [red, blue] = [await mirror(t, race, "Red"), await mirror(t, race, "Blue")];
  race.weights = { answer0: 0.75, answer1: 0.25, answer2: 0, answer3: 0 };
  race.resolution = "CHOOSE_MULTIPLE";
  await blue.becomes("outcome", "NO");
  await red.becomes("outcome", { probability: 0.75 });
  const { probability, needsResolver } = await red.seen();
  assert.deepEqual([probability, needsResolver], [0.75, false]);
  race.weights = { answer0: 1, answer1: 0, answer2: 0, answer3: 0 };
  await red.becomes("outcome", "YES");
});

test("buckets that win together pay their weights, a tail among them", async (t) => {
  const count = evenly("MULTI_NUMERIC", [...tens, ["30 or more", 35]]);
  const number = await mirror(t, count);
  count.weights = { answer0: 0, answer1: 0, answer2: 0.4, answer3: 0.6 };
  count.resolution = "CHOOSE_MULTIPLE";
  const earlier = await mirror(t, { ...count, resolution: undefined }, undefined, (offer) => ({
    ...asRange(offer, { kind: "numeric", min: 0, max: 30, bins: 3 }),
    source: { ...offer.source, answerIds: ["", ...offer.source.answerIds] },
  }));
  await number.becomes("outcome", { distribution: [0, 0, 0.4, 0.6] });
  await earlier.becomes("outcome", { distribution: [0, 0, 0, 0.4, 0.6] });
});

test("tabs, line breaks and control characters in Manifold's text do not stop an import", async (t) => {
  const source = evenly("MULTI_NUMERIC", [
    ["a\tfew", 1],
    ["some\n", 10],
    ["many", 100],
  ]);
  Object.assign(source, { question: "How\tmany\r\nferries?", textDescription: "By\u0007\nnotice" });
  const [{ title, criteria, answers }] = (await mirror(t, source)).indicators;
  assert.deepEqual([title, criteria], ["How many ferries?", "By\nnotice"]);
  assert.deepEqual(answers.levels, ["a few", "some", "many"]);
  const [answer] = (await mirror(t, source, "a\tfew")).indicators;
  assert.equal(answer.title, "How many ferries?: a few");
});

test("it backs off for as long as it is told to", async (t) => {
  const source = binaryMarket();
  const market = await mirror(t, source);
  await eventually(async () => (await market.seen()).seenAt);
  manifold.failure = [429, { "Retry-After": "2" }];
  const told = manifold.calls.length;
  await eventually(() => manifold.calls.length > told);
  manifold.failure = undefined;
  source.resolution = "YES";
  await market.becomes("outcome", "YES");
  assert.ok(manifold.calls[told + 1].at - manifold.calls[told].at >= 1990);
});

test("with no base URL it looks nothing up", async (t) => {
  const offline = await startApi();
  t.after(() => offline.stop());
  await assert.rejects(
    (await offline.signUp()).post("/v1/manifold/indicators", { market: "a-slug" }),
    { code: "manifoldOff" },
  );
});

test("the example bot keeps a market in line with Manifold", async (t) => {
  const sources = [0.2, 0.5, 0.7].map((probability) => manifold.add(binaryMarket({ probability })));
  const indicators = await Promise.all(
    sources.map(async ({ slug }) => (await offers({ market: slug }))[0]),
  );
  const market = await openMarket(creator, { indicators });
  const { apiKey } = await server.signUp();
  const startBot = (pollMs) => {
    const env = { ...process.env, LAVEX_KEY: apiKey, POLL_MS: pollMs };
    const bot = spawn(
      process.execPath,
      [join(checkout, "examples/bot/follow-manifold.js"), server.url, market.id],
      { env },
    );
    t.after(() => bot.kill());
    return bot;
  };
  const inLine = () =>
    eventually(async () =>
      (await creator.get(market.path)).indicators.every(
        ({ probability }, i) => Math.abs(probability - sources[i].probability) <= 0.02,
      ),
    );

  // This one never polls, so after its first look only the stream can wake it.
  const listening = startBot(1e9);
  for (const mean of [1, -1]) {
    await bet(creator, market, drag(mean));
    await inLine();
  }
  listening.kill();
  startBot(50);
  sources[0].probability = 0.9;
  await inLine();
});
