import assert from "node:assert/strict";
import { test } from "node:test";

import { importWeb } from "./support.js";

const { headlinesOf, questionHeadline } = await importWeb("forecast/headline");

const said = ({ text, change }) => [text, change?.text];
const scale = { kind: "continuous", lowLabel: "Dry", highLabel: "Wet", sd: 1 };

test("a scale without a unit is put in words, and one with a unit as a figure", () => {
  const regions = [{ name: "Flood", from: 2 }];
  const at = (mean, latentBefore) =>
    said(headlinesOf({ latent: { ...scale, mean }, latentBefore, regions })[0]);
  assert.deepEqual(at(0.1, { mean: 0.09 }), ["Between “Dry” and “Wet”", undefined]);
  assert.deepEqual(at(0.4, { mean: 0.9 }), ["Leans to “Wet”", "Moved towards “Dry”"]);
  assert.deepEqual(at(-1.5), ["Leans far to “Dry”", undefined]);
  assert.deepEqual(at(2.5), ["Points to “Flood”", undefined]);
  const latent = { ...scale, unit: "year", openingMean: 2035, openingSd: 4, mean: 2033.5, sd: 3 };
  const [year] = headlinesOf({ latent, latentBefore: { mean: 2035 }, regions: [] });
  assert.deepEqual(said(year), ["2033.5 ± 3.0", "Down 1.5"]);
});

test("each of several scales has its own headline and its own ranges", () => {
  const latent = {
    kind: "factors",
    factors: [
      { ...scale, mean: 3 },
      { ...scale, mean: 3 },
    ],
  };
  const latentBefore = { factors: [{ mean: 3 }, { mean: 0 }] };
  const regions = [{ name: "Flood", from: 2, factor: 1 }];
  assert.deepEqual(headlinesOf({ latent, latentBefore, regions }).map(said), [
    ["Leans far to “Wet”", undefined],
    ["Points to “Flood”", "Moved towards “Wet”"],
  ]);
});

test("scenarios and choices are told by their likeliest, and its own change", () => {
  const classes = (...weights) => weights.map((weight, i) => ({ name: "AB"[i], weight }));
  const latent = { kind: "classes", classes: classes(0.4, 0.6) };
  const [scenarios] = headlinesOf({
    latent,
    latentBefore: { classes: classes(0.7, 0.3) },
    regions: [],
  });
  assert.deepEqual(said(scenarios), ["B 60%", "Up 30 points"]);
  const answers = { kind: "choice", levels: ["Ann", "Bo", "Cy"] };
  const before = { distribution: [0.4, 0.51, 0.09] };
  assert.deepEqual(said(questionHeadline({ answers, distribution: [0.1, 0.5, 0.4], before })), [
    "Bo 50%",
    "Down 1 point",
  ]);
});
