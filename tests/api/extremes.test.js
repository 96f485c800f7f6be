// Each number in each of the fuzzer's seed requests, replaced in turn by extreme ones. The answer
// must be a refusal or fit the OpenAPI document, which has no room for NaN or infinity.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { openMarket, sharedApi } from "./harness.js";

const seeds = readFileSync(new URL("../fuzz/requests.seeds", import.meta.url), "utf8")
  .trim()
  .split("\n");
const extremes = [
  0,
  -1,
  1,
  1e-6,
  0.999999,
  0.99,
  5e-324,
  47,
  1e9,
  2 ** 53 - 1,
  1e100,
  1.7e308,
  -1.7e308,
];
const server = await sharedApi({ admin: true, grant: 1e9 });
const client = await server.signUp();

const questions = (...forecasts) =>
  forecasts.map((forecast, i) => ({ title: `Q${i}`, ...forecast }));
const terms = {
  M: {
    indicators: questions(
      { probability: 0.7 },
      { probability: 0.2 },
      {
        answers: { kind: "numeric", min: 1, max: 9, bins: 4 },
        range: { median: 4, low: 2, high: 6 },
      },
    ),
  },
  N: {
    latent: { kind: "classes", classes: ["x", "y"].map((name) => ({ name, weight: 0.5 })) },
    indicators: questions(...[0.1, 0.3, 0.8].map((p) => ({ probabilities: [p, 1 - p] }))),
  },
  O: {
    latent: { kind: "factors", factors: [{ name: "x" }, { name: "y" }] },
    indicators: questions(
      ...[0, 0, 0, 1, 1, 1].map((f) => ({ probability: 0.4, loadings: [0.5 - f / 2, f / 2] })),
    ),
  },
};

async function freshNames() {
  const move = { kind: "news", index: 0, probability: 0.6 };
  const { state, record } = await client.post("/v1/calc/quote", { ...terms.M, liquidity: 1, move });
  const leg = await client.post("/v1/calc/quote", {
    state,
    move: { kind: "price", index: 1, probability: 0.5 },
  });
  const names = { S: state, R: record, T: leg.state, L: leg.record };
  for (const name of "MNO") {
    const { id, questions } = await openMarket(client, { ...terms[name], liquidity: 1 });
    await client.post(`/v1/markets/${id}/bets`, { move });
    names[name] = id;
    names.Q ??= questions[0];
  }
  return names;
}

for (const seed of seeds.filter((line) => /:[[-]?\d/.test(line))) {
  test(seed.slice(0, 70), async () => {
    const names = await freshNames();
    const request = seed
      .split("\\n")[0]
      .replaceAll("\\\\", "\\")
      .replace(/\$(\w)/g, (_, name) => names[name]);
    const [, method, path, body] = /(\S+) (\S+) (.*)/.exec(request);
    await client.call(method, path, body);
    for (const { 0: number, index } of body.matchAll(/(?<=[:,[])-?\d[\d.e]*/g)) {
      for (const extreme of extremes) {
        const changed = body.slice(0, index) + extreme + body.slice(index + number.length);
        const { status } = await client
          .request(method, path, changed)
          .catch((error) => assert.fail(`${changed}: ${error.message}`));
        assert.ok(status < 500, `${changed}: ${server.log.split("\n").at(-2)}`);
      }
    }
  });
}
