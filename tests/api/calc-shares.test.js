// Shares, liquidity and settlement prices through the stateless routes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  assertNear,
  bet,
  cashFor,
  drag,
  eventually,
  fourQuestions,
  micros,
  openMarket,
  resolve,
  sell,
  settle,
  sharedApi,
  sharesFor,
} from "./harness.js";

const server = await sharedApi();
const calc = (route, body) => server.anonymous.post(`/v1/calc/${route}`, body);
const liquidity = 10;
const rounding = 2e-5;
const buy = (index, answer, amount) => ({ kind: "buy", index, answer, amount });
const final = (index, outcome) => ({ index, status: "final", outcome });

/** A market that the test keeps, as a platform would. `records` is one account's list. */
async function keepMarket(terms = { indicators: fourQuestions }) {
  const market = await calc("state", { liquidity, ...terms });
  market.ask = async (route, body, records) => {
    const answer = await calc(route, { state: market.state, ...body });
    market.state = answer.state;
    records?.push(answer.record);
    return answer;
  };
  market.bet = (records, move) => market.ask("quote", { move }, records);
  market.sell = (records, body) => market.ask("sell", { records, ...body }, records);
  market.position = (records) => calc("position", { state: market.state, records });
  return market;
}

test("a state keeps its liquidity, refuses a lower one, and says what a higher one takes", async () => {
  const lone = { indicators: [{ probability: 0.5 }] };
  const market = await keepMarket(lone);
  assertNear(market.deposit, 10 * Math.log(2), 2e-6);
  const records = [];
  const { shares, deposit } = await market.bet(records, {
    kind: "news",
    index: 0,
    probability: 0.8,
  });
  assertNear(shares, 10 * Math.log(4), 2e-6);
  assert.equal(deposit, undefined);
  const { state } = market;
  const move = buy(0, "YES", 1);
  for (const [route, body] of [
    ["quote", { move }],
    ["sell", { records }],
    ["position", { records }],
    ["state", {}],
  ]) {
    await assert.rejects(calc(route, { state, liquidity: 9, ...body }), { field: "liquidity" });
    const raised = await calc(route, { state, liquidity: 30, ...body });
    if (route === "position") continue;
    assertNear(raised.deposit, 20 * Math.log(5), rounding);
    await assert.rejects(calc("quote", { state: raised.state, liquidity, move }), {
      field: "liquidity",
    });
  }
  assertNear(
    (await market.sell(records, { liquidity: 30 })).cash,
    cashFor(shares, 0.8, 30),
    rounding,
  );
  // A second question brings the room of 2 for each unit of liquidity.
  const added = await market.ask("state", { add: [{ probability: 0.25, loading: 0 }] });
  assertNear(added.deposit, 30 * (Math.log(4) + 2), rounding);
  await assert.rejects(calc("quote", { state: (await calc("state", lone)).state, move }), {
    field: "liquidity",
  });
});

test("complete sets and final shares are paid by the next sale, and never twice", async () => {
  const market = await keepMarket();
  const records = [];
  const yes = await market.bet(records, buy(1, "YES", 2));
  assertNear(yes.shares, sharesFor(2, 0.55), rounding);
  const no = await market.bet(records, buy(1, "NO", 5));
  const capital = await market.bet(records, buy(0, "YES", 3));
  await market.ask("state", { changes: [final(0, "YES")] });
  const outcomes = ["YES", "NO", "NO", "NO"];
  const whole = await calc("payout", { records, outcomes });
  assert.equal(micros(whole.payout), micros(no.shares + capital.shares));

  const { due, holdings, worstCase } = await market.position(records);
  assert.deepEqual([micros(due), worstCase], [micros(yes.shares + capital.shares), due]);
  assert.deepEqual(
    holdings.map(({ questionId, shares }) => [questionId, shares.map(micros)]),
    [["1", [micros(no.shares - yes.shares), 0]]],
  );
  const early = await market.sell(records, { fraction: 0, minCash: due });
  assert.deepEqual(
    [early.cash, early.paidOut, early.left],
    [due, due, { holdings: ["1"], moves: 0 }],
  );
  assert.equal((await market.sell(records, { fraction: 0 })).cash, 0);
  assert.equal((await market.position(records)).due, 0);
  const rest = await calc("payout", { records, outcomes });
  assert.deepEqual(
    [micros(rest.payout), micros(rest.paidIn)],
    [micros(whole.payout - due), micros(whole.paidIn - due)],
  );
  for (const wrong of [
    [records[0], records[0]],
    [...records.slice(0, 4), records[3]],
    records.slice(1),
  ]) {
    await assert.rejects(calc("payout", { records: wrong, outcomes }), { field: "records" });
  }
});

test("N/A needs a price, and several prices need the state, whose payouts are the exchange's", async () => {
  const [creator, trader] = [await server.signUp(), await server.signUp()];
  const [market, listed] = [await keepMarket(), await openMarket(creator)];
  const records = [];
  for (const move of [buy(0, "NO", 3), drag(0.7, 0.8), buy(1, "YES", 2)]) {
    await market.bet(records, move);
    await bet(trader, listed, move);
  }
  const pay = (body) => calc("payout", { records, ...body });
  await assert.rejects(pay({ outcomes: ["NA", "YES", "NO", "NO"] }), { field: "outcomes[0]" });
  const [ifYes, ifNo, priced] = await Promise.all(
    ["YES", "NO", { probability: 0.3 }].map((first) =>
      pay({ outcomes: [first, "YES", "NO", "NO"] }),
    ),
  );
  assertNear(priced.payout, 0.3 * ifYes.payout + 0.7 * ifNo.payout, 3e-6);

  const outcomes = [{ probability: 0.3 }, { probability: 0.9 }, "NO", "NO"];
  await assert.rejects(pay({ outcomes }), { field: "state" });
  await assert.rejects(pay({ state: market.state }), { field: "state" });
  const { state } = await calc("state", {
    state: market.state,
    changes: outcomes.map((outcome, i) => final(i, outcome)),
  });
  const paid = await pay({ state });
  assert.deepEqual(await pay({ state, outcomes: ["NA", ...outcomes.slice(1)] }), paid);
  await assert.rejects(pay({ state, outcomes: ["YES", ...outcomes.slice(1)] }), {
    field: "outcomes[0]",
  });
  await settle(creator, listed, outcomes);
  assert.equal(micros(await trader.balance()), micros(1000 + paid.payout - paid.paidIn));

  const before = await calc("state", { state: market.state });
  const voided = await market.ask("state", { changes: [final(0, "NA")] });
  assertNear(voided.indicators[0].settlementPrice[1], before.indicators[0].probability, 5e-4);
});

test("a position's records from the exchange hold its shares and its moves", async () => {
  const [creator, trader] = [await server.signUp(), await server.signUp()];
  const market = await openMarket(creator);
  for (const move of [
    buy(0, "YES", 3),
    drag(0.6),
    buy(2, "NO", 4),
    buy(2, "YES", 1),
    buy(3, "YES", 1),
  ]) {
    await bet(trader, market, move);
  }
  await sell(trader, market, { fraction: 0.25 });
  await bet(creator, market, buy(1, "YES", 6));
  await resolve(creator, market.questions[3], "NA");
  const position = () => trader.get(`${market.path}/position`);
  await eventually(async () => (await position()).holdings.length === 2);

  const { state, records, complete } = await trader.get(`${market.path}/position/records`);
  const [kept, held] = [await calc("position", { state, records }), await position()];
  assert.ok(complete);
  assert.equal(kept.paidIn, held.paidIn);
  assert.deepEqual(
    kept.holdings,
    held.holdings.map(({ questionTitle, answers, ...holding }) => {
      assert.ok(questionTitle);
      assert.deepEqual(answers, { kind: "yesNo" });
      return holding;
    }),
  );
  assert.deepEqual(
    kept.moves.map(({ share, value }) => [share, value]),
    [[0.75, held.moves[0].value]],
  );
  assert.equal(kept.saleCash, held.prospects.saleCash);
  const outcomes = ["YES", "NO", "NO"];
  const { payout } = await calc("payout", { records, outcomes: [...outcomes, "NA"] });
  const before = await trader.balance();
  await settle(creator, market, outcomes);
  assert.equal(micros(await trader.balance()), micros(before + payout));
});

// Each is a `news` bet, a bet made after a question closed and a part sale, with the payouts that
// release 0.1 gave for them.
const released = JSON.parse(readFileSync(new URL("kept-positions-1.json", import.meta.url)));
for (const [family, { state, records: kept, payouts, leftOut }] of Object.entries(released)) {
  test(`${family}: a position kept from release 0.1 pays what it did, and can still be sold`, async () => {
    for (const { outcomes, ...paid } of payouts) {
      assert.deepEqual(await calc("payout", { records: kept, outcomes }), paid);
    }
    if (leftOut) {
      const changes = leftOut.outcomes.map((outcome, i) => final(i, outcome)).slice(1);
      const last = await calc("state", { state: leftOut.state, changes });
      assert.equal(
        (await calc("payout", { records: kept, state: last.state })).payout,
        leftOut.payout,
      );
    }

    const market = await keepMarket({ state });
    assert.ok(market.deposit > 2 * liquidity, "the room, and the closed question's surprise");
    assert.equal((await market.ask("state", { liquidity })).deposit, 0);
    const records = [...kept];
    const { shares, stake } = await market.bet(records, buy(2, "YES", 2));
    for (const { outcomes, payout, paidIn } of payouts) {
      const paid = await calc("payout", { records, outcomes });
      assert.equal(micros(paid.payout), micros(payout + (outcomes[2] === "YES" ? shares : 0)));
      assert.equal(micros(paid.paidIn), micros(paidIn + stake));
    }
    const sold = await market.sell(records, { minCash: -100 });
    assert.deepEqual(sold.left, { holdings: [], moves: 0 });
    for (const { outcomes, paidIn } of payouts) {
      const paid = await calc("payout", { records, outcomes });
      assert.equal(micros(paid.paidIn), micros(paidIn + stake - sold.cash));
    }
  });
}
