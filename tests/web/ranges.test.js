import assert from "node:assert/strict";
import { test } from "node:test";

import { assertNear } from "../support/checks.js";
import { importWeb } from "./support.js";

const web = await importWeb("forecast/answers", "forecast/shares");

const rain = { kind: "numeric", min: 0, max: 100, bins: 10, unit: "mm" };
const sales = { kind: "numeric", min: 1, max: 10_000, bins: 4, scale: "log" };
const launch = { kind: "date", min: Date.UTC(2030, 0, 1), max: Date.UTC(2030, 0, 31), bins: 3 };
const alert = { kind: "ordered", levels: ["Green", "Amber", "Red"] };

test("a range keeps its width when it is moved, and on a log scale its ratio", () => {
  const moved = (answers, [low, median, high], share) =>
    Object.values(web.movedTo(answers, { range: { low, median, high } }, share).range);
  for (const [index, value] of moved(rain, [10, 20, 30], 0.7).entries())
    assertNear(value, [60, 70, 80][index], 1e-9);
  for (const [index, value] of moved(sales, [5, 10, 20], 0.75).entries())
    assertNear(value, [500, 1000, 2000][index], 1e-9);
});

test("a span of bins is worded so that no value is in two of them", () => {
  const spans = [
    [rain, [0, 0], "under 0 mm"],
    [rain, [0, 3], "under 30 mm"],
    [rain, [2, 3], "10 mm to under 30 mm"],
    [rain, [10, 10], "90 mm to 100 mm"],
    [rain, [0, 10], "100 mm or less"],
    [rain, [6, 11], "50 mm or more"],
    [rain, [11, 11], "above 100 mm"],
    [sales, [2, 3], "10 to under 1000"],
    [launch, [0, 1], "by 10 Jan 2030"],
    [launch, [2, 2], "11 Jan 2030 to 20 Jan 2030"],
    [launch, [3, 3], "21 Jan 2030 to 31 Jan 2030"],
    [launch, [4, 4], "1 Feb 2030 or later"],
    [alert, [1, 1], "“Amber”"],
    [alert, [1, 2], "“Amber” to “Red”"],
  ];
  for (const [answers, span, text] of spans) assert.equal(web.spanText(answers, span), text);
});

test("a bet names a bin by its middle, and a tail by leaving its end out", () => {
  assert.deepEqual(web.answerOf(rain, [3, 8]), { from: 25, to: 75 });
  assert.deepEqual(web.answerOf(rain, [0, 3]), { from: undefined, to: 25 });
  assert.deepEqual(web.answerOf(launch, [2, 4]), { from: Date.UTC(2030, 0, 16), to: undefined });
  assertNear(web.answerOf(sales, [1, 1]).from, Math.sqrt(10), 1e-9);
  assert.equal(web.answerOf({ kind: "yesNo" }, web.NO), "NO");
});

test("a question is halved where the odds are nearest to even", () => {
  const view = { distribution: [0.125, 0.125, 0.125, 0.5, 0.125] };
  assert.deepEqual(web.halvesOf(view), [
    [0, 2],
    [3, 4],
  ]);
  assert.equal(web.chanceOf(view, [2, 3]), 0.625);
  assert.equal(web.chanceOf({ probability: 0.25 }, web.NO), 0.75);
});

test("shares are named by their answers only if they pay evenly", () => {
  assert.equal(web.sharesText({ kind: "yesNo" }, [0, 34.1]), "34.10 YES");
  assert.equal(web.sharesText(alert, [0, -12, 0]), "12 shares of “Amber”");
  assert.equal(web.sharesText(alert, [5, 0, 5]), "5 shares against “Amber”");
  assert.equal(web.sharesText(alert, [5, 0, 3]), "shares that pay up to 5");
  assert.equal(web.sharesText(launch, [2, 2, 0, 0, 0]), "2 shares (by 10 Jan 2030)");
});

test("an outcome is worded in its question's units", () => {
  const outcomes = [
    [rain, 12.5, "12.5 mm"],
    [rain, 1234567, "1,234,567 mm"],
    [rain, "ABOVE", "Above 100 mm"],
    [launch, "ABOVE", "Not by 31 Jan 2030"],
    [alert, 2, "Red"],
    [alert, "NA", "N/A"],
    [{ kind: "yesNo" }, { probability: 0.305 }, "30.5% YES"],
  ];
  for (const [answers, outcome, text] of outcomes)
    assert.equal(web.outcomeText(answers, outcome), text);
});

test("a closed end has no tail, and no range reaches past it", () => {
  const closed = { ...rain, closedMin: true, closedMax: true };
  assert.equal(web.lastAnswerOf(closed), 9);
  assert.equal(web.spanText(closed, [0, 1]), "0 mm to under 20 mm");
  assert.equal(web.spanText(closed, [9, 9]), "90 mm to 100 mm");
  assert.deepEqual(web.answerOf(closed, [2, 7]), { from: 25, to: 75 });
  const { range } = web.movedTo(closed, { range: { low: 10, median: 30, high: 80 } }, 0.1);
  assert.ok(range.low > 0 && range.low < 1);
  assertNear(range.high, 60, 1e-9);
});

test("a choice is told by its likeliest answer, and a change by the one that moves most", () => {
  const winner = { kind: "choice", levels: ["Ann", "Bo", "Cy"] };
  const [before, after] = [{ distribution: [0.5, 0.3, 0.2] }, { distribution: [0.4, 0.24, 0.36] }];
  assert.equal(web.estimateText(winner, before), "Ann 50%");
  assert.deepEqual(web.changeTexts(winner, before, after), ["Cy 20%", "Cy 36%"]);
  assert.deepEqual(web.answerOf(winner, [1, 1, true]), { not: 1 });
  assert.equal(web.chanceOf(before, [0, 0, true]), 0.5);
  assert.equal(web.sharesText(winner, [0, 7, 7]), "7 shares against “Ann”");
  assert.equal(web.sharesText(winner, [3, 0, 7]), "3 shares of “Ann” and 7 shares of “Cy”");
});
