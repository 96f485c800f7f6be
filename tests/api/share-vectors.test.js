// The reference's stories of shares, through HTTP: on the exchange and through the stateless routes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  assertAlike,
  assertNear,
  bet,
  openMarket,
  resolve,
  sell,
  settle,
  sharedApi,
} from "./harness.js";

const stories = JSON.parse(readFileSync(new URL("../share-vectors.json", import.meta.url)));
const server = await sharedApi({ admin: true, grace: 3600, grant: 10_000 });
const creator = await server.signUp();
const calc = (route, body) => server.anonymous.post(`/v1/calc/${route}`, body);
const liquidity = 100;
// Per unit of liquidity. Shares are whole millionths, and charges have a margin.
const tolerance = 3e-7;
const assertAmount = (actual, perUnit, what) =>
  assertNear(actual / liquidity, perUnit, tolerance, what);
const outcomeOf = (given) =>
  typeof given === "number" ? { probability: given } : given ? "YES" : "NO";

function assertShows({ latent, indicators }, expected) {
  assertNear(latent.mean, expected.latent[0], tolerance);
  assertNear(latent.sd, expected.latent[1], tolerance);
  for (const [i, { probability, loading }] of indicators.entries()) {
    assertNear(probability, expected.prices[i], tolerance);
    assertNear(loading, expected.loadings[i], tolerance);
  }
}

for (const story of stories) {
  test(`a market of ${story.indicators.length}`, async () => {
    const indicators = story.indicators.map(([probability, loading], i) => ({
      title: `Q${i}`,
      probability,
      loading,
    }));
    const market = await openMarket(creator, { liquidity, indicators });
    const opened = await calc("state", { indicators, liquidity });
    let { state } = opened;
    assertAmount(market.deposit, story.deposit, "the deposit");
    assert.equal(opened.deposit, market.deposit);

    const accounts = new Map();
    const outcomes = [];
    for (const [number, step] of story.steps.entries()) {
      const { after, stake, shares, cash, payoff, of, outcome, yes, ...move } = step;
      const { kind, index } = move;
      if (kind === "answer" || kind === "finalize") {
        const question = market.questions[index];
        if (kind === "answer")
          await resolve(creator, question, (outcomes[index] = outcomeOf(outcome)));
        else await server.admin.post(`/v1/questions/${question}/finalize`);
        const status = kind === "answer" ? "provisional" : "final";
        ({ state } = await calc("state", {
          state,
          changes: [{ index, status, outcome: outcomes[index] }],
        }));
      } else if (kind === "sell") {
        const account = accounts.get(of);
        const sold = await sell(account.trader, market);
        const kept = await calc("sell", { state, records: account.records });
        assertAmount(sold.cash, cash, `the cash of step ${number}`);
        assert.equal(kept.cash, sold.cash);
        state = kept.state;
        account.records.push(kept.record);
        account.payoff += payoff;
      } else {
        if (kind === "buy")
          Object.assign(move, { answer: outcomeOf(yes), amount: move.amount * liquidity });
        const trader = await server.signUp();
        const placed = await bet(trader, market, move);
        const kept = await calc("quote", { state, move });
        assertAmount(placed.stake, stake, `the stake of step ${number}`);
        if (shares)
          assertAmount((placed.answer === "YES" ? 1 : -1) * placed.shares, shares, "the shares");
        // A stake rounds up to a millionth, which the last bit of a solved drag can tip.
        assertAlike(
          [kept.stake, kept.shares, kept.surcharge],
          [placed.stake, placed.shares, placed.surcharge],
          1.1e-6,
        );
        state = kept.state;
        accounts.set(number, { trader, records: [kept.record], payoff });
      }
      assertShows(await creator.get(market.path), after);
      assertShows(await calc("state", { state }), after);
    }

    await settle(creator, market, []);
    for (const { trader, records, payoff } of accounts.values()) {
      const gain = (await trader.balance()) - 10_000;
      assertAmount(gain, payoff, "a payoff");
      for (const ending of [{ state }, { outcomes }]) {
        const { payout, paidIn } = await calc("payout", { records, ...ending });
        assertNear(payout - paidIn, gain, 1.1e-6);
      }
    }
  });
}
