// The reference's figures, through HTTP: on the exchange and through the stateless routes alike.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  assertNear,
  eventually,
  micros,
  openMarket,
  resolve,
  settle,
  sharedApi,
} from "./harness.js";

const vectors = JSON.parse(readFileSync(new URL("../vectors.json", import.meta.url)));
const server = await sharedApi();
const creator = await server.signUp();
const calc = (route, body) => server.anonymous.post(`/v1/calc/${route}`, body);
const liquidity = 10;
// A millionth for rounding, and a margin for integration error.
const rounding = 2e-6;

function assertShows({ latent, indicators }, expected, resolvedIndices) {
  assertNear(latent.mean, expected.latent[0]);
  assertNear(latent.sd, expected.latent[1]);
  for (const [i, { probability, loading }] of indicators.entries()) {
    if (resolvedIndices.has(i)) continue;
    assertNear(probability, expected.prices[i]);
    assertNear(loading, expected.loadings[i]);
  }
}

for (const vector of vectors) {
  test(`a market of ${vector.indicators.length}`, async () => {
    const indicators = vector.indicators.map(([probability, loading], i) => ({
      title: `Q${i}`,
      probability,
      loading,
    }));
    const outcomes = vector.outcome.map((value) => (value ? "YES" : "NO"));
    const market = await openMarket(creator, { liquidity, indicators });
    const opened = await calc("state", { indicators, liquidity });
    let { state } = opened;
    assertNear(market.deposit, liquidity * vector.subsidy, rounding);
    assert.equal(opened.deposit, market.deposit);
    const { points } = await creator.get(`${market.path}/signal-to-noise`);
    for (const [z, ratio] of Object.entries(vector.signalToNoiseAtZ)) {
      assertNear(points.find(({ y }) => Math.abs(y - z) < 1e-6).ratio, ratio);
    }

    const bets = [];
    const resolvedIndices = new Set();
    for (const { after, stake, payoff, index, ...step } of vector.steps) {
      if (step.kind === "resolve") {
        await resolve(creator, market.questions[index], outcomes[index]);
        await eventually(
          async () => (await creator.get(market.path)).indicators[index].status === "final",
        );
        ({ state } = await calc("state", {
          state,
          changes: [{ index, status: "final", outcome: outcomes[index] }],
        }));
        resolvedIndices.add(index);
      } else if (step.kind === "add") {
        const added = { title: "Later", probability: step.probability, loading: step.loading };
        market.questions.push(
          (await creator.post(`${market.path}/indicators`, added)).indicators.at(-1).questionId,
        );
        ({ state } = await calc("state", { state, add: [added] }));
      } else {
        const trader = await server.signUp();
        const placed = await trader.post(`${market.path}/bets`, {
          move: { ...step, questionId: market.questions[index] },
        });
        const quoted = await calc("quote", { state, liquidity, move: { ...step, index } });
        assertNear(placed.stake, liquidity * stake, rounding);
        assert.equal(quoted.stake, placed.stake);
        state = quoted.state;
        bets.push({ trader, payoff, ...quoted });
      }
      assertShows(await creator.get(market.path), after, resolvedIndices);
      assertShows(await calc("state", { state }), after, resolvedIndices);
    }

    await settle(
      creator,
      market,
      outcomes.map((outcome, i) => (resolvedIndices.has(i) ? undefined : outcome)),
    );
    for (const { trader, payoff, record, stake } of bets) {
      const balance = await trader.balance();
      assertNear(balance - 1000, liquidity * payoff, rounding);
      const { payout } = await calc("payout", { record, outcomes });
      assert.equal(micros(1000) - micros(stake) + micros(payout), micros(balance));
    }
  });
}
