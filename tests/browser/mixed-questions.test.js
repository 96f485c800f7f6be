// A market of every kind of question, built through each way in, opens as it was typed.
import assert from "node:assert/strict";
import test from "node:test";

import { choiceMarket, startManifold } from "../api/manifold-mock.js";
import { assertNear, scratchFile } from "../support/index.js";
import { mixed, openMarket, probit } from "./families.js";
import { startFixture } from "./fixture.js";
import { assertAccessible, button, card, field, question, shown, titleOf } from "./support.js";

const manifold = await startManifold();
const { server, visit } = await startFixture({ flags: ["--manifold-url", manifold.url] });

/** Runs `fill` on the create page, opens the market, and returns its questions by title. */
async function create(fill) {
  const account = await server.signUp();
  let id;
  await visit({ account }, async (page) => {
    await page.goto("/create");
    await field(page, "Title").fill("The bakery");
    await fill(page);
    await button(page, "Open the market").click();
    await page.waitForURL(/markets\/\d+/);
    id = page.url().split("/").at(-1);
  });
  const { indicators } = await account.get(`/v1/markets/${id}`);
  return Object.fromEntries(indicators.map((indicator) => [indicator.title, indicator]));
}

async function fillIn(scope, values) {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(value);
}

function assertAllNear(actual, expected, tolerance = 1e-6) {
  assert.equal(actual.length, expected.length);
  expected.forEach((value, index) => assertNear(actual[index], value, tolerance));
}

const quantiles = ({ range }) => [range.low, range.median, range.high];

test("typed: a lopsided range with a closed end, buckets and a choice", async () => {
  const opened = await create(async (page) => {
    const [loaves, stalls, winner] = [1, 2, 3].map((number) => question(page, number));
    for (const [index, title] of ["Loaves?", "Stalls?", "Winner?"].entries())
      await titleOf(page, index + 1).fill(title);
    for (const row of [loaves, stalls]) {
      await field(row, "Its answer is").selectOption("A number");
      await field(row, "It cannot be lower").check();
    }
    await fillIn(loaves, {
      "Highest on the chart": "1000",
      "9 in 10 above": "100",
      "Best guess": "150",
      "9 in 10 below": "600",
    });
    await shown(loaves, "It opens at about 150, and 8 times in 10 from 100 to 600.");

    await field(stalls, "It cannot be higher").check();
    await fillIn(stalls, { "Highest on the chart": "40", Steps: "4" });
    await button(stalls, "Give a chance for each step instead").click();
    await fillIn(stalls, {
      "0 to under 10": "45",
      "10 to under 20": "5",
      "20 to under 30": "5",
      "30 to 40": "45",
    });

    await field(winner, "Its answer is").selectOption("One of a list");
    await winner.getByLabel("Its answers").fill("Ann\nBo\nCy, the younger");
    await fillIn(winner, { Ann: "50", Bo: "30", "Cy, the younger": "45" });
    await shown(winner, "These add up to 125%.");
    await button(winner, "Scale them to 100%").click();
    await winner.getByLabel("Its link").selectOption({ index: 1 });
    await shown(winner, "It opens at Ann 40%, Bo 24%, Cy, the younger 36%.");
    await assertAccessible(page);
  });
  assertAllNear(quantiles(opened["Loaves?"]), [100, 150, 600], 25);
  assert.equal(opened["Loaves?"].distribution.length, 41);
  assertAllNear(opened["Stalls?"].distribution, [0.45, 0.05, 0.05, 0.45]);
  assertAllNear(opened["Winner?"].distribution, [0.4, 0.24, 0.36]);
});

test("pasted, uploaded, attached and from Manifold, all in one market", async () => {
  const other = await openMarket(server, mixed);
  const mayor = manifold.add(
    choiceMarket("MULTIPLE_CHOICE", true, [
      ["Dee", 0.6],
      ["Eve", 0.3],
      ["Flo", 0.1],
    ]),
  );
  const file = [
    "title,questionId,choices,distribution,median,low,high",
    "Crop?,,Rye|Oats|Wheat,20%|30%|50%,,,",
    `,${other.indicators[2].questionId},,,2045-06-01,2044-01-01,2048-01-01`,
  ].join("\n");
  const opened = await create(async (page) => {
    await button(page, "Paste a list").click();
    await page.getByLabel("One question a line").fill("Will A win? (60%)");
    await button(page, "Add these questions").click();
    await page.getByRole("dialog").waitFor({ state: "detached" });

    await page.getByLabel("Upload a CSV file").setInputFiles(scratchFile("more.csv", file));
    await shown(question(page, 3), "First snow?");
    assert.equal(await field(question(page, 3), "Best guess").inputValue(), "2045-06-01");

    await button(page, "Find existing questions").click();
    await field(page, "Search questions").fill("Rainfall");
    await button(page, "Attach: Rainfall?").click();
    await shown(page, "Attached");
    await page.keyboard.press("Escape");

    await button(page, "From Manifold").click();
    await page.getByLabel("Its address").fill(mayor.url);
    await button(page, "Look it up").click();
    await button(page, "Add these").click();
    await shown(question(page, 5), "It opens at Dee 60%, Eve 30%, Flo 10%.");
  });
  assert.deepEqual(
    Object.values(opened).map(({ answers }) => answers.kind),
    ["yesNo", "choice", "date", "numeric", "choice"],
  );
  assertNear(opened["Will A win?"].probability, 0.6, 1e-6);
  assertAllNear(opened["Crop?"].distribution, [0.2, 0.3, 0.5]);
  const dates = [Date.UTC(2044, 0), Date.UTC(2045, 5), Date.UTC(2048, 0)];
  assertAllNear(quantiles(opened["First snow?"]), dates, 366 * 86_400_000);
  assert.equal(opened["Rainfall?"].questionId, other.indicators[1].questionId);
  assertAllNear(opened[mayor.question].distribution, [0.6, 0.3, 0.1]);
});

test("from existing markets, with one more question attached", async () => {
  await openMarket(server, mixed, { title: "Sky" });
  const indicators = ["Ice?", "Sleet?", "Hail?"].map((title) => ({ title, probability: 0.3 }));
  await openMarket(server, probit, { title: "Ground", indicators });
  await (await server.signUp()).post("/v1/questions", { title: "Fog?" });
  const opened = await create(async (page) => {
    await field(page, "Two or three scales").click();
    await button(page, "Start from existing markets").click();
    for (const title of ["Sky", "Ground"]) await field(page, title).check();
    await button(page, "Link these markets").click();
    await shown(question(page, 3), "First snow?");
    assert.match(await field(question(page, 3), "Best guess").inputValue(), /^204[45]-/);
    await button(page, "Find existing questions").click();
    await button(page, "Attach: Fog?").click();
    await page.getByRole("dialog").getByText("Attached").first().waitFor();
    await shown(question(page, 8), "Fog?");
    await page.keyboard.press("Escape");
  });
  assert.deepEqual(Object.keys(opened), [
    "Rain?",
    "Rainfall?",
    "First snow?",
    "Warning?",
    "Ice?",
    "Sleet?",
    "Hail?",
    "Fog?",
  ]);
});

test("a chart that misses the forecast says so, and a lost preview is asked for again", async () => {
  await visit({}, async (page) => {
    await page.goto("/create");
    const loaves = question(page, 1);
    await field(loaves, "Its answer is").selectOption("A number");
    await fillIn(loaves, { "9 in 10 below": "600", "Best guess": "150", "9 in 10 above": "100" });
    await shown(loaves, /89% of the chance lies beyond one end of the chart/);
    await field(loaves, "Highest on the chart").fill("1000000");
    await shown(loaves, /of the chance lies in one step/);

    await page.route("**/market-previews", (route) => route.abort());
    await field(loaves, "Highest on the chart").fill("1000");
    await shown(card(page, "The funding"), "could not be reached");
    await page.unroute("**/market-previews");
    await button(page, "Check again").click();
    await shown(card(page, "The funding"), "Expected cost");
    await loaves.getByText(/of the chance lies/).waitFor({ state: "detached" });
  });
});

test("a thin market says how far 10 credits move it, and offers a deposit that is enough", async () => {
  await visit({}, async (page) => {
    await page.goto("/create");
    await field(page, "Put up").fill("5");
    const funding = card(page, "The funding");
    await shown(funding, /10 credits move a price from 50% to .*, which is too far/);
    await funding.getByRole("button", { name: /^Put up \d/ }).click();
    // At the suggested liquidity of 20, that is 1 - 0.5 exp(-10 / 20).
    await shown(funding, "10 credits move a price from 50% to 70%.");
  });
});
