import assert from "node:assert/strict";
import { test } from "node:test";

import { importWeb } from "./support.js";

const web = await importWeb("lib/numbers", "lib/format");

test("a number field reads numbers as people type them", () => {
  const typed = [
    ["1200", 1200],
    ["1,200", 1200],
    ["1 200", 1200],
    ["1\u00a0200", 1200],
    ["1,234,567.5", 1234567.5],
    ["0,5", 0.5],
    ["0,500", 0.5],
    ["12,34", 12.34],
    [" .5 ", 0.5],
    ["5.", 5],
    ["−3", -3],
    ["+3", 3],
    ["2E3", 2000],
  ];
  for (const [text, number] of typed) assert.equal(web.readNumber(text), number, text);
});

test("it reads nothing from a text that is only partly a number", () => {
  const texts = ["", " ", "-", "5k", "1.2.3", "1,2,3", "1,234 567", "0x10", "1e999", "Infinity"];
  for (const text of texts) assert.equal(web.readNumber(text), undefined, text);
});

test("only the field's own unit may follow the number", () => {
  assert.equal(web.readNumber("60 %", "%"), 60);
  assert.equal(web.readNumber("12mm", "mm"), 12);
  assert.equal(web.readNumber("12 cm", "mm"), undefined);
  assert.equal(web.readNumber("60%"), undefined);
});

test("snapping leaves no floating-point dust", () => {
  assert.equal(web.snap(0.29, 0.1), 0.3);
  assert.equal(web.snap(-1.13, 0.05), -1.15);
  assert.deepEqual([1, 30, 999, 1000].map(web.fineStep), [0.01, 0.1, 1, 10]);
});

test("an open question never shows as certain", () => {
  assert.deepEqual([0, 0.0004, 0.004, 0.456, 0.996, 0.9996, 1].map(web.percent), [
    "0%",
    "<0.1%",
    "0.4%",
    "46%",
    "99.6%",
    ">99.9%",
    "100%",
  ]);
});

test("credits show cents only where they matter, and years have no separator", () => {
  assert.deepEqual([12, 12.5, 1234.567, 12345.67].map(web.credits), [
    "12",
    "12.50",
    "1,234.57",
    "12,346",
  ]);
  assert.deepEqual([3, 0.001, -3].map(web.signedCredits), ["+3", "0", "−3"]);
  assert.equal(web.measure(2031.26, 0.1), "2031.3");
  assert.equal(web.measure(1234567, 100), "1,234,567");
});
