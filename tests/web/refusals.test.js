// Real refusals from a server, as the pages word them.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { startServer } from "../support/index.js";
import { importWeb } from "./support.js";

const { Refusal, percentLimit } = await importWeb("api/errors", "api/refusal-text");
const server = await startServer();
after(() => server.stop());
const creator = await server.signUp();

async function refusalOf(path, body, headers) {
  const answer = await creator.request("POST", path, body, headers);
  assert.ok(answer.status >= 400, `${JSON.stringify(body)} was not refused`);
  return new Refusal(answer.body);
}

const plain = { title: "Rain?", probability: 0.5, loading: 0.6 };
const amount = (range, answers) => ({
  title: "How much?",
  answers: { kind: "numeric", min: 0, max: 100, ...answers },
  range: { low: 20, median: 50, high: 80, ...range },
});
const market = (question, more) => ({
  title: "Weather",
  subsidy: 50,
  indicators: [plain, plain, question],
  ...more,
});
const scenarios = (weights, probabilities = [0.2, 0.7]) => ({
  latent: {
    kind: "classes",
    classes: weights.map((weight, index) => ({ name: `S${index}`, weight })),
  },
  indicators: [{ title: "Rain?", probabilities }],
});

test("a market's refusals name their field, in the page's words", async () => {
  const cases = [
    [market({ ...plain, title: "" }), "indicators[2].title", "Must be filled in."],
    [market({ ...plain, closesAt: 5 }), "indicators[2].closesAt", "Must be in the future."],
    [market({ ...plain, loading: 2 }), "indicators[2].loading", "Must be from −0.99 to 0.99."],
    [market(amount({ low: 60 })), "indicators[2].low", "Must not be above the best guess."],
    [market(amount({ high: undefined })), "indicators[2].high", "Must be filled in."],
    [
      market(amount({ low: 50, high: 50 })),
      "indicators[2].high",
      "Makes the range too narrow or too wide for its chart.",
    ],
    [
      market(amount({}, { max: -1 })),
      "indicators[2].answers.max",
      "Must be above the other end of the chart.",
    ],
    [
      market(amount({}, { scale: "log" })),
      "indicators[2].answers.min",
      "Must be above 0 on a scale of multiples.",
    ],
    [
      market({ ...plain, loading: 0 }),
      "indicators",
      "Link at least three questions to the big picture, or keep just one question. Those with “No link” do not count.",
    ],
    [market(plain, { regions: [{ name: "War" }] }), "regions[0]", "Needs a start, an end or both."],
    [market(plain, scenarios([0.5, 0.7])), "latent.classes.weights", "Must add up to 100%."],
    [market(plain, { subsidy: 5000 }), "", "The deposit is 5,000 credits, and you have 1,000."],
  ];
  for (const [body, field, problem] of cases) {
    const refusal = await refusalOf("/v1/markets", body);
    assert.deepEqual([refusal.field, refusal.problem()], [field, problem]);
  }
});

test("a limit is in its field's unit, and a refusal away from its field says what it is about", async () => {
  const refusal = await refusalOf("/v1/markets", market(plain, scenarios([0.5, 0.5], [0.5, 0])));
  assert.equal(refusal.problem(percentLimit), "Must be from 0.0001% to 99.9999%.");
  assert.equal(refusal.message, "Question 1: The chance must be from 0.0001% to 99.9999%.");
  const late = await refusalOf("/v1/tournaments", { title: "Cup", endsAt: 5 });
  assert.match(late.message, /^The end must be (in the future|after the start)\.$/);
});

test("a file's refusal keeps its line, and names no flag of the command line", async () => {
  const file = "title,probability,closes\nRain?,60%,01/02/2050\n";
  const { message } = await refusalOf("/v1/market-files", file, { "Content-Type": "text/csv" });
  assert.match(message, /^Line 2: .* write it like 2030-01-31\.$/);
});
