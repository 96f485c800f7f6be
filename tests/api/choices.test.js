// Choices, distributions, lopsided ranges and closed ends, through the routes.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertAlike,
  assertConserved,
  assertNear,
  assertVerified,
  bet,
  buy,
  drag,
  fourQuestions,
  openMarket,
  resolve,
  sell,
  settle,
  sharedApi,
  sharesFor,
} from "./harness.js";

const server = await sharedApi({ admin: true });
const creator = await server.signUp("creator");
const calc = (route, body) => server.anonymous.post(`/v1/calc/${route}`, body);

const winner = {
  title: "Who wins?",
  answers: { kind: "choice", levels: ["Ann", "Bo", "Cy"] },
  distribution: [0.5, 0.3, 0.2],
};
const loaves = {
  title: "Loaves",
  answers: {
    kind: "numeric",
    min: 0,
    max: 1000,
    bins: 10,
    scale: "linear",
    closedMin: true,
  },
  range: { median: 150, low: 100, high: 600 },
};
const seats = {
  title: "Seats",
  answers: {
    kind: "numeric",
    min: 0,
    max: 40,
    bins: 4,
    closedMin: true,
    closedMax: true,
  },
  distribution: [0.45, 0.05, 0.05, 0.45],
};
const mixed = [winner, loaves, seats];
const coins = ["A", "B", "C"].map((title) => ({ title, probability: 0.5 }));
const classes = [
  { name: "Boom", weight: 0.5 },
  { name: "Bust", weight: 0.5 },
];
const families = {
  continuous: { indicators: mixed },
  classes: {
    latent: { kind: "classes", classes },
    indicators: [
      {
        title: winner.title,
        answers: winner.answers,
        distributions: [
          [0.8, 0.1, 0.1],
          [0.2, 0.5, 0.3],
        ],
      },
      loaves,
      seats,
    ],
  },
  factors: {
    latent: { kind: "factors", factors: [{ name: "Left" }, { name: "Right" }] },
    indicators: [
      ...mixed.map((question) => ({ ...question, loadings: [0.5, 0.1] })),
      ...coins.map((question) => ({ ...question, loadings: [0.1, 0.5] })),
    ],
  },
};

function assertAsTyped(indicators) {
  assertAlike(indicators[0].distribution, winner.distribution, 1e-8);
  assert.equal(indicators[0].range, undefined);
  assertAlike(indicators[1].range, loaves.range, 1e-6);
  assert.equal(indicators[1].distribution.length, 11);
  assertAlike(indicators[2].distribution, seats.distribution, 1e-8);
}

for (const [family, terms] of Object.entries(families)) {
  test(`${family}: questions open as typed, and the winning answer's shares are paid`, async () => {
    const trader = await server.signUp();
    const market = await openMarket(creator, { ...terms, liquidity: 3 });
    assertAsTyped(market.indicators);
    assert.deepEqual(market.indicators[0].answers, winner.answers);
    assert.deepEqual(market.indicators[1].answers, loaves.answers);

    const bought = await bet(trader, market, buy(market, 0, "Bo", 2));
    assertNear(bought.shares, sharesFor(2, 0.3, 3), 2e-5);
    assert.equal(bought.answer, 1);
    const [ann, bo, cy] = bought.indicators[0].distribution;
    assertNear(ann + bo + cy, 1);
    assertNear(ann / cy, 2.5);
    const against = await bet(
      trader,
      market,
      buy(market, 0, { not: "Ann" }, 1),
    );
    assertNear(against.shares, sharesFor(1, 1 - ann, 3), 2e-5);
    assert.deepEqual(against.sharesByAnswer, [
      0,
      against.shares,
      against.shares,
    ]);

    const first = await bet(
      trader,
      market,
      buy(market, 2, { from: -5, to: 10 }, 1),
    );
    assert.deepEqual(
      [first.answer, first.sharesByAnswer],
      [{ to: 10 }, [first.shares, 0, 0, 0]],
    );
    await sell(trader, market, { questionId: market.questions[2] });

    await server.restart();
    const history = await creator.get(`${market.path}/history/export`);
    assert.match(
      history,
      /"Who wins\?: Ann","Who wins\?: Bo","Who wins\?: Cy","Loaves"/,
    );
    await settle(
      creator,
      market,
      ["Bo", 0, 40, "YES", "NO", "NO"].slice(0, terms.indicators.length),
    );
    assert.deepEqual(
      (await creator.get(market.path)).indicators[0].distribution,
      [0, 1, 0],
    );
    assertNear(
      await trader.balance(),
      997 + bought.shares + against.shares,
      1e-4,
    );
  });

  test(`${family}: the stateless routes keep a question's shape in their token`, async () => {
    const opened = await calc("state", {
      ...terms,
      liquidity: 3,
      detail: "full",
    });
    assertAsTyped(opened.indicators);
    const distribution = [0.1, 0.2, 0.7];
    const move = { kind: "news", index: 0, distribution };
    const quoted = await calc("quote", { state: opened.state, move });
    assertAlike(quoted.indicators[0].distribution, distribution, 1e-5);
  });
}

test("in a scenario market, a quantile lies inside the bin at a closed end", async () => {
  const market = await openMarket(creator, { ...families.classes, liquidity: 1 });
  // A tenth is 10/45 of the way through a bin of 10 that holds 45%.
  const reach = (10 * 0.1) / 0.45;
  assertAlike(market.indicators[2].range, { low: reach, median: 20, high: 40 - reach }, 1e-6);
});

test("a choice follows the latent from its first answer to its last", async () => {
  const market = await openMarket(creator, { indicators: mixed, liquidity: 1 });
  const { low, high } = market.indicators[0];
  assert.ok(low.distribution[0] > 0.5 && high.distribution[2] > 0.2);
  const [ann, , cy] = (await bet(creator, market, drag(1))).indicators[0]
    .distribution;
  assert.ok(ann < 0.5 && cy > 0.2);
  const { given } = await creator.post(`${market.path}/conditional`, {
    given: { from: 1 },
  });
  assert.ok(given[0].distribution[2] > cy);
  const outcomes = [{ index: 0, outcome: 2 }];
  const supposed = await creator.post(`${market.path}/what-if`, { outcomes });
  assert.deepEqual(supposed.indicators[0].distribution, [0, 0, 1]);
  assert.ok(supposed.latent.mean > 1);
});

test("a proposed choice keeps its distribution, and an answer at 0 is raised", async () => {
  const market = await openMarket(creator, { liquidity: 1 });
  const proposer = await server.signUp();
  const distribution = [0.7, 0.3, 0];
  await proposer.post(`${market.path}/proposals`, { ...winner, distribution });
  await server.restart();
  const [proposal] = (await creator.get(`${market.path}/proposals`)).items;
  assert.deepEqual(proposal.indicator.distribution, distribution);
  await creator.post(`${market.path}/indicators`, { proposalId: proposal.id });
  const added = (await creator.get(market.path)).indicators[4];
  assertAlike(added.distribution, [0.69993, 0.29997, 0.0001], 1e-8);
});

test("what does not suit a question is refused at its field", async () => {
  const { distribution, ...bare } = winner;
  for (const [question, field] of [
    [bare, "distribution"],
    [{ ...bare, range: { median: 1, low: 0, high: 2 } }, "distribution"],
    [{ ...bare, distribution: [0.5, 0.5] }, "distribution"],
    [{ ...bare, distribution: [50, 30, 20] }, "distribution"],
    [{ ...bare, distribution: [0.5, 0.5, 0.2] }, "distribution"],
    [{ ...bare, distributions: [distribution] }, "distributions"],
    [{ ...winner, probability: 0.5 }, "distribution"],
    [
      { ...winner, answers: { kind: "choice", levels: ["Ann", "Bo"] } },
      "answers.levels",
    ],
    [{ ...seats, answers: { ...seats.answers, bins: 2 } }, "answers.bins"],
    [{ ...loaves, range: { median: 150, low: -1, high: 600 } }, "low"],
  ]) {
    await assert.rejects(
      openMarket(creator, { indicators: [question, ...fourQuestions] }),
      {
        status: 400,
        field: `indicators[0].${field}`,
      },
    );
  }
  const market = await openMarket(creator, { indicators: mixed, liquidity: 1 });
  await assert.rejects(
    bet(creator, market, { kind: "price", index: 0, distribution }),
    {
      field: "move.distribution",
    },
  );
  for (const [index, answer] of [
    [1, { to: 0 }],
    [1, { from: -9, to: -1 }],
    [2, { from: 41 }],
  ]) {
    await assert.rejects(bet(creator, market, { kind: "buy", index, answer, amount: 1 }), {
      field: "move.answer",
    });
  }
  for (const [i, outcome] of [
    [0, "Di"],
    [1, -1],
    [1, "BELOW"],
    [2, 41],
    [2, "ABOVE"],
  ]) {
    await assert.rejects(resolve(creator, market.questions[i], outcome), {
      field: "outcome",
    });
  }
  await assertConserved(server);
  await assertVerified(server);
});
