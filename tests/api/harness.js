// A server whose every answer is checked against the OpenAPI document.
import assert from "node:assert/strict";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { after } from "node:test";

import Ajv from "ajv/dist/2020.js";
import WebSocket from "ws";

import { operations, specification } from "../../schema/openapi.mjs";
import { Client, assertNear, eventually, micros, startServer } from "../support/index.js";

export * from "../support/index.js";

/** The full size with LAVEX_LONG=1, and a quick one otherwise. */
export const sized = (quick, full) => (process.env.LAVEX_LONG ? full : quick);

const resolved = (node) =>
  node.$ref
    ? node.$ref
        .split("/")
        .slice(1)
        .reduce((inner, key) => inner[key], specification)
    : node;

// Flattens a schema and closes its objects, so that a field missing from the document fails too.
function closed(node) {
  const { allOf = [], ...schema } = resolved(node);
  if (schema.items) schema.items = closed(schema.items);
  if (schema.oneOf) schema.oneOf = schema.oneOf.map(closed);
  if (schema.additionalProperties?.$ref) {
    schema.additionalProperties = closed(schema.additionalProperties);
  }
  if (!schema.properties && allOf.length === 0) return schema;
  const own = Object.entries(schema.properties ?? {}).map(([name, field]) => [name, closed(field)]);
  const parts = allOf.map(closed);
  return {
    type: "object",
    additionalProperties: false,
    required: [...new Set([schema, ...parts].flatMap((part) => part.required ?? []))],
    properties: Object.assign({}, ...parts.map((part) => part.properties), Object.fromEntries(own)),
  };
}

const ajv = new Ajv({ strict: false, validateSchema: false, code: { optimize: false } });
const validators = new Map();

/** Asserts that `value` fits a schema of the document. */
export function assertFits(schema, value, what) {
  const key = resolved(schema);
  if (!validators.has(key)) validators.set(key, ajv.compile(closed(schema)));
  const validate = validators.get(key);
  if (!validate(value))
    assert.fail(`${what}: ${JSON.stringify([validate.errors[0], value]).slice(0, 900)}`);
}

export const jsonSchemaOf = (node) => resolved(node).content?.["application/json"]?.schema;

const patterns = operations.map(
  ({ path }) => new RegExp(`^${path.replace(/{\w+}/g, "[^/]+")}(\\?|$)`),
);

function checkAnswer({ method, path, status, body }) {
  const what = `${method} ${path}`;
  if (status !== 200) {
    const { Error, ErrorCode } = specification.components.schemas;
    assertFits(Error, body, what);
    assert.equal(
      status,
      parseInt(ErrorCode["x-enumDescriptions"][body.code]),
      `${what}: ${body.code}`,
    );
    return;
  }
  const found = operations.find(
    (one, i) => one.method === method.toLowerCase() && patterns[i].test(path),
  );
  if (!found) return assert.doesNotMatch(path, /^\/v1\//);
  if (typeof body !== "string")
    assertFits(jsonSchemaOf(found.operation.responses[200]), body, what);
}

// Each core brings threads, whose stacks count. A sanitizer maps terabytes, so it runs with no cap.
const cap = !process.env.LAVEX_SANITIZERS && {
  memoryBytes: (640 + 64 * availableParallelism()) * 2 ** 20,
  cpuSeconds: sized(120, 1200),
};

/** Starts a server under a cap on memory and processor time. */
export async function startApi(options) {
  const server = await startServer({ cap, ...options });
  server.onAnswer = checkAnswer;
  return server;
}

/** The same, for all the tests of a file. */
export async function sharedApi(options) {
  const server = await startApi(options);
  after(() => server.stop());
  return server;
}

export const fourQuestions = [
  { title: "Holds the capital", probability: 0.7, loading: 0.8 },
  { title: "Holds the port", probability: 0.55, loading: 0.85 },
  { title: "Retakes the east", probability: 0.3, loading: 0.6 },
  { title: "The government falls", probability: 0.1, loading: -0.5 },
];

/** Opens a market, and adds its `path` and its questions' ids. */
export async function openMarket(creator, terms = {}) {
  const market = await creator.post("/v1/markets", {
    title: "Defence",
    liquidity: 10,
    indicators: fourQuestions,
    ...terms,
  });
  return {
    ...market,
    path: `/v1/markets/${market.id}`,
    questions: market.indicators.map(({ questionId }) => questionId),
  };
}

export const drag = (mean, sd = 1) => ({ kind: "latent", mean, sd });
export const bet = (trader, market, move, more) =>
  trader.post(`${market.path}/bets`, { move, ...more });
export const resolve = (resolver, question, outcome) =>
  resolver.post(`/v1/questions/${question}/resolve`, { outcome });

/** Resolves the questions that have an outcome here, and waits until everyone is paid. */
export async function settle(creator, market, outcomes) {
  for (const [i, outcome] of outcomes.entries()) {
    if (outcome !== undefined) await resolve(creator, market.questions[i], outcome);
  }
  await eventually(async () => (await creator.get(market.path)).status === "settled");
}

export async function serviceKeyClient(server, name = "platform") {
  const { id } = await server.signUp(name);
  const { apiKey } = await server.admin.post(`/v1/accounts/${id}/service-keys`);
  return new Client(server, { id, apiKey });
}

/** Runs `work(i)` for each i below `count`, 32 at a time. */
export async function inParallel(count, work) {
  const results = [];
  let next = 0;
  const lane = async () => {
    for (let i; (i = next++) < count;) results[i] = await work(i);
  };
  await Promise.all(Array.from({ length: 32 }, lane));
  return results;
}

/** Many accounts, quickly: a platform's users have no password to hash. */
export async function crowd(server, name, count) {
  const platform = await serviceKeyClient(server, name);
  return inParallel(count, async (i) => {
    const { id, apiKey } = await platform.post("/v1/accounts", { name: `${name}${i}` });
    return new Client(server, { id, apiKey });
  });
}

/** All balances, pots and reserves sum to the grants. Call it when no payout is under way. */
export async function assertConserved(server, grant = 1000) {
  const accounts = await server.admin.all("/v1/accounts?limit=1000");
  const markets = await server.admin.all("/v1/markets?limit=1000");
  const held = [...accounts.map(({ balance }) => balance), ...markets.map(({ pot }) => pot)];
  assert.ok(held.every((amount) => amount >= 0));
  const adminGrant = micros(1000);
  assert.equal(
    held.reduce((sum, amount) => sum + micros(amount), 0),
    (accounts.length - 1) * micros(grant) + adminGrant,
  );
}

/** A WebSocket on the stream, which gathers its `messages`. */
export async function listen(server, headers = {}) {
  const socket = new WebSocket(`${server.url.replace("http", "ws")}/v1/stream`, { headers });
  const messages = [];
  socket.on("message", (data) => {
    messages.push(JSON.parse(data));
    assertFits(specification.components.schemas.StreamMessage, messages.at(-1), "the stream");
  });
  await once(socket, "open");
  let taken = 0;
  const next = () => eventually(() => taken < messages.length && messages[taken++]);
  const send = (request) => socket.send(JSON.stringify(request));
  const subscribe = (request) => (send({ type: "subscribe", ...request }), next());
  return { socket, messages, next, send, subscribe };
}

export const buy = (market, index, answer, amount) => ({
  kind: "buy",
  questionId: market.questions[index],
  answer,
  amount,
});
export const sell = (trader, market, body, headers) =>
  trader.post(`${market.path}/sell`, body, headers);

/** By the logarithmic market scoring rule: the shares that `amount` buys at a price. */
export const sharesFor = (amount, price, liquidity = 10) =>
  liquidity * Math.log1p(Math.expm1(amount / liquidity) / price);
/** And what selling them brings. */
export const cashFor = (shares, price, liquidity = 10) =>
  -liquidity * Math.log1p(price * Math.expm1(-shares / liquidity));

/**
 * Like deepEqual, but numbers may differ by rounding. A state that a trade led to reuses the sums of
 * the one before it, and one that was read from a token starts afresh.
 */
export function assertAlike(actual, expected, tolerance = 1e-9, where = "the answer") {
  if (typeof expected === "number") {
    return assertNear(actual, expected, tolerance + 1e-12 * Math.abs(expected), where);
  }
  if (typeof expected !== "object") return assert.equal(actual, expected, where);
  assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort(), where);
  for (const [key, inner] of Object.entries(expected)) {
    assertAlike(actual[key], inner, tolerance, `${where}.${key}`);
  }
}
