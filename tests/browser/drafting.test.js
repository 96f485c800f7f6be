// The Create and Manage pages keep what was typed, and show each refusal at its field.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";

import { checkout } from "../support/index.js";
import { mixed, openMarket, probit } from "./families.js";
import { startFixture } from "./fixture.js";
import { button, card, field, question, shown, titleOf } from "./support.js";

const { server, visit } = await startFixture({ grace: 3600 });
const upload = (page, name) =>
  page.getByLabel("Upload a CSV file").setInputFiles(join(checkout, "examples/markets", name));

/** Waits until the input has the focus, and is described by this problem. */
async function assertRefusedAt(input, problem) {
  await input.and(input.page().locator(":focus[aria-invalid=true]")).waitFor();
  const note = await input.getAttribute("aria-describedby");
  assert.equal(await input.page().locator(`[id="${note}"]`).textContent(), problem);
}

test("a refusal waits for the creator to act, and then stands at its field", async () => {
  await visit({ account: await server.signUp() }, async (page) => {
    await page.goto("/create");
    await field(page, "Two or three scales").click();
    await button(page, "Show what is left").waitFor();
    assert.equal(await page.locator(".problem, .notice").count(), 0);
    await button(page, "Open the market").click();
    await shown(card(page, "The questions").getByRole("alert"), "and scale 2 has fewer");

    await field(page, "A few scenarios").click();
    await button(page, "Add a scenario").click();
    await field(page, "Scenario 3").fill("Mixed");
    await shown(page, "These add up to 120%.");
    await button(page, "Scale them to 100%").click();
    assert.equal(await field(page, "Its chance").last().inputValue(), "16.6667");

    await field(page, "Title").fill("The harvest");
    for (const number of [1, 3]) await titleOf(page, number).fill(`Crop ${number}?`);
    await button(page, "Open the market").click();
    await assertRefusedAt(titleOf(page, 2), "Must be filled in.");
    await titleOf(page, 2).fill("Crop 2?");
    const [fold, closes] = [
      question(page, 3).getByText("Criteria, closing"),
      field(question(page, 3), "Betting closes"),
    ];
    await fold.click();
    await closes.fill("2020-01-02T12:00");
    await fold.click();
    await button(page, "Open the market").click();
    await assertRefusedAt(closes, "Must be in the future.");
  });
});

test("a draft survives another shape, another file and a reload, and can be undone", async () => {
  await visit({ viewport: { width: 1366, height: 650 } }, async (page) => {
    const inputs = () =>
      page.locator(".field input").evaluateAll((all) => all.map(({ value }) => value));
    await page.goto("/create");
    await upload(page, "2-defence-scenarios.csv");
    await shown(page, "The market now has scenarios.");
    const scenarios = await inputs();
    await field(page, "A scale from low to high").click();
    await page.reload();
    await field(page, "A few scenarios").click();
    assert.deepEqual(await inputs(), scenarios);

    await upload(page, "5-war-and-support.csv");
    await shown(page, "The market now has several scales.");
    await button(page, "Undo").click();
    assert.deepEqual(await inputs(), scenarios);

    await button(page, "Start over").click();
    assert.equal(await field(page, "Title").inputValue(), "");
    await upload(page, "5-war-and-support.csv");
    await shown(card(page, "The funding"), "Escalation");
    await page.evaluate(() => scrollTo(0, 0));
    const { y, height } = await button(page, "Sign in to open it").boundingBox();
    assert.ok(y + height <= 650, `the button ends at ${y + height}`);
  });
});

test("a proposed date question is accepted with all that its proposer set", async () => {
  const [market, other] = await Promise.all([probit, mixed].map((one) => openMarket(server, one)));
  const closesAt = Date.UTC(2060, 0);
  await other.creator.post(`${market.api}/proposals`, {
    title: "Depth?",
    answers: { kind: "numeric", min: 0, max: 60, bins: 12 },
    range: { low: 10, median: 20, high: 30 },
    closesAt,
  });
  await visit({ account: other.creator }, async (page) => {
    await page.goto(`${market.page}/manage`);
    await button(page, "Find an existing one").click();
    await field(page, "Search questions").fill("snow");
    await shown(page.getByRole("dialog"), `By ${other.creator.name} · A date`);
    await button(page, "Attach: First snow?").click();
    await field(page, "A note for the creator").fill("It shows the cold.");
    await button(page, "Propose it").click();
    await shown(card(page, "Proposed questions"), "First snow?");
  });
  await visit({ account: market.creator, timezoneId: "UTC" }, async (page) => {
    await page.goto(`${market.page}/manage`);
    const dialog = page.getByRole("dialog");
    const accept = async (title, check) => {
      const row = card(page, "Proposed questions").getByRole("listitem").filter({ hasText: title });
      await button(row, "Accept").click();
      await check();
      await button(dialog, "Add the question").click();
      await row.waitFor({ state: "detached" });
    };
    await accept("First snow?", async () => {
      await shown(dialog, "It shows the cold.");
      assert.match(await field(dialog, "Best guess").inputValue(), /^204[45]-/);
    });
    await accept("Depth?", async () => {
      assert.equal(await field(dialog, "Steps").inputValue(), "12");
      assert.ok(await field(dialog, "Betting closes").isVisible());
      assert.equal(await field(dialog, "Betting closes").inputValue(), "2060-01-01T00:00");
    });
  });
  const [snow, depth] = (await market.read()).indicators.slice(3);
  assert.deepEqual([snow.questionId, depth.closesAt], [other.indicators[2].questionId, closesAt]);
});

test("a total can be cleared, and a tournament's end cannot", async () => {
  const market = await openMarket(server, probit, { total: { name: "Days", threshold: 2 } });
  const { id } = await market.creator.post("/v1/tournaments", {
    title: "Cup",
    endsAt: Date.UTC(2060, 0),
  });
  await visit({ account: market.creator }, async (page) => {
    await page.goto(`${market.page}/manage`);
    await page.getByText("Named ranges and totals").click();
    await field(page, "What the questions’ weights add up to").fill("");
    await field(page, "The total to reach").fill("");
    await button(page, "Save the wording").click();
    await shown(page, "Saved.");
    assert.equal((await market.read()).total, undefined);

    await page.goto(`/tournaments/${id}/settings`);
    await field(page, "Ends").fill("");
    await button(page, "Save").click();
    await field(page, "Ends").and(page.locator(":focus:invalid")).waitFor();
    await field(page, "Ends").fill("2020-01-02T12:00");
    await button(page, "Save").click();
    await assertRefusedAt(field(page, "Ends"), "Must be in the future.");
  });
});

test("a question's own page follows its price and its answer", async () => {
  const market = await openMarket(server, probit);
  const { questionId } = market.indicators[0];
  await visit({}, async (page) => {
    await page.goto(`/questions/${questionId}`);
    await shown(page, "40%");
    const move = { kind: "news", questionId, probability: 0.75 };
    await market.creator.post(`${market.api}/bets`, { move });
    await shown(page, "75%");
    await market.creator.post(`/v1/questions/${questionId}/resolve`, { outcome: "NO" });
    await shown(page.locator(".badge"), "NO");
  });
});
