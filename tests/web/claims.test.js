import assert from "node:assert/strict";
import { test } from "node:test";

import { importWeb } from "./support.js";

const { claimOf, covers } = await importWeb("market/slip/claim", "market/quote");

const question = { questionId: "7", title: "Rain?", answers: { kind: "yesNo" }, probability: 0.4 };
const weather = { kind: "continuous", lowLabel: "Dry", highLabel: "Wet", mean: 0, sd: 1 };
const marketOf = (latent, changes = {}, version = 1) => ({
  version,
  latent,
  regions: [],
  indicators: [{ ...question, ...changes }],
});
const market = marketOf(weather);
const purchase = { move: { kind: "buy", questionId: "7", answer: "NO", amount: 20 }, span: [0, 0] };

test("a drag's claim says which way, how far and how surely", () => {
  const drags = [
    [0.1, 1, "It will end up a little closer to “Wet” than the market thinks."],
    [-2, 1, "It will end up much closer to “Dry” than the market thinks."],
    [0.5, 2, "It will end up closer to “Wet” than the market thinks, and is less certain."],
    [0, 0.5, "It is more certain than the market thinks."],
  ];
  for (const [mean, sd, headline] of drags)
    assert.equal(claimOf(market, { move: { kind: "latent", mean, sd } }, {}).headline, headline);
});

test("under a cap the claim is what the quote reaches, not the aim", () => {
  const stopped = { latent: { mean: 0.25, sd: 1 } };
  assert.equal(
    claimOf(market, { move: { kind: "latent", mean: 2, sd: 1 } }, { stopped }).detail,
    "You say 0.25, give or take 1.00. The market says 0.00, give or take 1.00.",
  );
});

test("of two scenarios that trade weight, the claim is about the one that gains", () => {
  const classes = [
    { name: "Bust", weight: 0.5 },
    { name: "Boom", weight: 0.5 },
  ];
  const move = { kind: "weights", weights: [0.25, 0.75] };
  assert.deepEqual(claimOf(marketOf({ kind: "classes", classes }), { move }, {}), {
    headline: "“Boom” is more likely than the market thinks.",
    detail: "You say 75%. The market says 50%.",
  });
});

test("a claim on several latents leads with its largest change", () => {
  const factors = ["Rain", "Wind"].map((name) => ({ ...weather, name }));
  const move = { kind: "cloud", means: [0.1, 0], correlations: [0.7] };
  assert.deepEqual(claimOf(marketOf({ factors, correlations: [0] }), { move }, {}), {
    headline: "“Rain” and “Wind” go together more than the market thinks.",
    detail: "“Rain” will end up a little closer to “Wet” than the market thinks.",
  });
});

test("a purchase of NO is claimed at the price of NO", () => {
  assert.equal(claimOf(market, purchase, {}).detail, "The market gives NO 60%.");
  const quote = { from: market, indicators: [{ probability: 0.3 }] };
  assert.equal(claimOf(market, purchase, { quote }).detail, "You move NO from 60% to 70%.");
});

test("consent to a purchase covers 2% less profit, and no rewording", () => {
  const agreed = { draft: purchase, from: market, stake: 20, shares: 70 };
  assert.equal(covers(agreed, { ...agreed, shares: 69.01 }), true);
  assert.equal(covers(agreed, { ...agreed, shares: 68.99 }), false);
  assert.equal(covers(agreed, { ...agreed, from: marketOf(weather, { title: "Snow?" }) }), false);
});

test("consent to a drag covers 1% more stake, and a point or a quarter of its move", () => {
  const quoteTo = (probability) => ({
    draft: { move: { kind: "probability", questionId: "7", probability } },
    from: market,
    stake: 100,
    latent: weather,
    indicators: [{ probability }],
  });
  const after = (agreed, probability) =>
    covers(agreed, { ...agreed, from: marketOf(weather, { probability }, 2) });
  const [large, small] = [quoteTo(0.6), quoteTo(0.42)];
  assert.equal(covers(large, { ...large, stake: 101 }), true);
  assert.equal(covers(large, { ...large, stake: 101.01 }), false);
  assert.deepEqual([after(large, 0.409), after(large, 0.411)], [true, false]);
  assert.deepEqual([after(small, 0.404), after(small, 0.406)], [true, false]);
});
