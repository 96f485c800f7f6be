import assert from "node:assert/strict";
import { test } from "node:test";

import { importWeb } from "./support.js";

const web = await importWeb("create/market-draft", "create/merge", "create/question-draft");

/** What the page makes of a market file. */
const read = (file) =>
  web.draftOfFile(
    file,
    file.indicators.map((one) => web.draftOf(one)),
  );
const load = (...files) => files.map(read).reduce(web.merged, web.BLANK_MARKET);
const sent = (draft) => JSON.parse(JSON.stringify(web.requestOf(draft)));
const shaped = (draft, kind) => ({ ...draft, latent: { ...draft.latent, kind } });

const scenarioFile = (weights, title, probabilities) => ({
  latent: {
    kind: "classes",
    classes: Object.entries(weights).map(([name, weight]) => ({ name, weight })),
  },
  indicators: [{ title, probabilities }],
});
const weather = scenarioFile({ Dry: 0.3, Wet: 0.7 }, "Flood?", [0.1, 0.6]);
const scales = {
  latent: {
    kind: "factors",
    factors: [{ name: "Rain" }, { name: "Wind" }, { name: "Cold" }],
    correlations: [0.1, 0.2, 0.3],
  },
  regions: ["Soaked", "Gale", "Frozen"].map((name, factor) => ({ name, from: 1, factor })),
  indicators: [{ title: "Snow?", probability: 0.2, loadings: [0.4, 0.5, 0.6] }],
};

test("a file of another shape sends only its own shape's fields, and the first shape is kept", () => {
  const draft = load(weather, scales);
  assert.deepEqual(sent(draft).latent, scales.latent);
  assert.deepEqual(sent(shaped(draft, "continuous")).latent, { kind: "continuous" });
  const { latent, indicators, regions } = sent(shaped(draft, "classes"));
  assert.deepEqual([latent, regions], [weather.latent, undefined]);
  assert.deepEqual(
    indicators.map(({ probabilities }) => probabilities),
    [
      [0.1, 0.6],
      [0.2, 0.2],
    ],
  );
});

test("a second file's scenarios are matched by name, and new ones are added", () => {
  const second = scenarioFile({ Storm: 0.2, dry: 0.8 }, "Fire?", [0.05, 0.9]);
  const { latent, indicators } = sent(load(weather, second));
  assert.deepEqual(latent.classes, [...weather.latent.classes, { name: "Storm", weight: 0.2 }]);
  // In a scenario that its file does not have, a question is as in that file's likeliest.
  assert.deepEqual(indicators[0].probabilities, [0.1, 0.6, 0.6]);
  assert.deepEqual(indicators[1].probabilities, [0.9, 0.9, 0.05]);
});

test("a fourth scale is refused", () => {
  const more = {
    ...scales,
    latent: { kind: "factors", factors: [{ name: "Rain" }, { name: "Fog" }] },
  };
  assert.throws(() => load(scales, more), /that would make 4/);
});

test("a scale takes its links, correlations and named range with it", () => {
  const two = web.withFactorsFrom(load(scales), [1, 2]);
  const { latent, regions, indicators } = sent(two);
  assert.deepEqual(latent.correlations, [0.3]);
  assert.deepEqual(
    regions.map(({ name, factor }) => [name, factor]),
    [
      ["Gale", 0],
      ["Frozen", 1],
    ],
  );
  assert.deepEqual(indicators[0].loadings, [0.5, 0.6]);
  assert.deepEqual(sent(web.withFactorsFrom(two, [0, 1, -1])).latent.correlations, [0.3, 0, 0]);
});

test("an existing question keeps its kind, stays when more are added, and joins once", () => {
  const facts = { title: "When?", answers: { kind: "date", min: 0, max: 9e11 } };
  const range = { low: 1e11, median: 2e11, high: 3e11 };
  const attach = (questionId) =>
    web.draftOfFile({}, [web.draftOf({ questionId, range, loading: 0.4 }, facts)]);
  const draft = ["7", "8", "7"].map(attach).reduce(web.merged, web.BLANK_MARKET);
  assert.deepEqual(
    draft.questions.map(({ title }) => title),
    ["When?", "When?"],
  );
  assert.deepEqual(sent(draft).indicators[1], { questionId: "8", range, loading: 0.4 });
});

test("a file that is added twice adds its questions once", () => {
  const file = (...titles) => ({
    indicators: titles.map((title) => ({ title, probability: 0.3 })),
  });
  const { questions } = load(file("Rain?", "Snow?"), file("rain? ", "Hail?"));
  assert.deepEqual(
    questions.map(({ title }) => title),
    ["Rain?", "Snow?", "Hail?"],
  );
});

test("what was typed outranks a file, which fills the blanks", () => {
  const typed = {
    ...web.BLANK_MARKET,
    title: "Mine",
    latent: { kind: "continuous", lowLabel: "Bad" },
  };
  const file = {
    title: "Theirs",
    description: "About",
    latent: { lowLabel: "Low", highLabel: "High" },
  };
  const { title, description, latent } = web.merged(typed, read({ ...file, indicators: [] }));
  assert.deepEqual(
    [title, description, latent.lowLabel, latent.highLabel],
    ["Mine", "About", "Bad", "High"],
  );
});

test("a range that was not typed follows the ends of its chart", () => {
  const { range } = web.estimateOf({ answers: { kind: "numeric", min: 1000, max: 2000 } });
  assert.deepEqual(range, { low: 1200, median: 1500, high: 1800 });
});

test("chances stay with their answers as the list is edited, and as an end is closed", () => {
  const after = (answers, distribution, change) =>
    web.withAnswers({ answers, estimate: { distribution } }, { ...answers, ...change }).estimate
      .distribution;
  const listed = (...levels) =>
    after({ kind: "choice", levels: ["A", "B", "C"] }, [0.5, 0.3, 0.2], { levels });
  assert.deepEqual(listed("C", "A", "B"), [0.2, 0.5, 0.3]);
  assert.deepEqual(listed("A", "Bo", "C"), [0.5, 0.3, 0.2]);
  assert.deepEqual(listed("A", "D", "B", "C"), [0.5, 0, 0.3, 0.2]);
  const steps = { kind: "numeric", min: 0, max: 2, bins: 2, closedMax: true };
  assert.deepEqual(
    after(steps, [0.1, 0.4, 0.5], { closedMin: true, closedMax: false }),
    [0.4, 0.5, 0],
  );
});
