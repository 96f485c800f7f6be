// The page keeps what a person is doing, while others act and answers are slow.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear, eventually } from "../support/index.js";
import { factors, probit, scenario } from "./families.js";
import { placeBet, quotedButton, startFixture } from "./fixture.js";
import { button, card, field, shown, slider } from "./support.js";

const { onMarket } = await startFixture();
const buy = ({ creator, api, indicators }, amount) =>
  creator.post(`${api}/bets`, {
    move: { kind: "buy", questionId: indicators[0].questionId, answer: "YES", amount },
  });
const comment = ({ creator, api }, text) => creator.post(`${api}/comments`, { text });
const valueOf = async (handle) => Number(await handle.getAttribute("aria-valuenow"));

/** Keeps quotes from the server until the function returned is called. */
async function holdQuotes(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/bets", async (route) => {
    if (route.request().postDataJSON().dryRun) await released;
    await route.continue();
  });
  return release;
}

test("a new bet leaves the older bets that were asked for", () =>
  onMarket(probit, {}, async (page, market) => {
    for (let bet = 0; bet < 60; bet++) await buy(market, 0.1);
    await page.goto(`${market.page}/history`);
    const bets = card(page, "Recent bets");
    await button(bets, "Show more").waitFor();
    const perPage = await bets.getByRole("listitem").count();
    await button(bets, "Show more").click();
    await bets.getByRole("listitem").nth(perPage).waitFor();
    await buy(market, 7.77);
    await shown(bets, "Paid 7.77");
    assert.equal(await bets.getByRole("listitem").count(), Math.min(2 * perPage, 61));
  }));

test("a reply being typed outlasts new comments, and a reload that fails", () =>
  onMarket(probit, {}, async (page, market) => {
    for (let index = 0; index < 50; index++) await comment(market, `Remark ${index}.`);
    await page.goto(`${market.page}/comments`);
    // The last of the first page, which the next comment pushes onto the second.
    await button(page.getByRole("listitem").filter({ hasText: "Remark 0." }), "Reply").click();
    const reply = page.getByLabel("Your reply to");
    await reply.fill("Half a thought");
    await comment(market, "Newer.");
    await shown(page, "Newer.");
    assert.equal(await reply.inputValue(), "Half a thought");

    await page.route("**/comments", (route) => route.abort(), { times: 1 });
    const failed = page.waitForEvent("requestfailed");
    await comment(market, "Missed.");
    await failed;
    await comment(market, "Newest.");
    await shown(page, "Newest.");
    await page.keyboard.type(", finished");
    await button(page, "Post reply").click();
    await shown(page.locator(".reply"), "Half a thought, finished");
  }));

test("a weight draft takes in a scenario that someone else proposes", () =>
  onMarket(scenario, {}, async (page, market) => {
    await slider(page, "Wet").press("PageUp");
    await quotedButton(page).waitFor();
    const wet = await valueOf(slider(page, "Wet"));
    const indicators = [{ questionId: market.indicators[0].questionId, probability: 0.95 }];
    await market.creator.post(`${market.api}/bets`, {
      move: { kind: "scenario", name: "Flood", parent: 1, weight: 0.2, indicators },
    });
    await button(page, "Use the new figures").click();
    await placeBet(page);
    const weights = (await market.read()).latent.classes.map(({ weight }) => weight);
    [0.8 * (1 - wet), 0.8 * wet, 0.2].forEach((weight, at) =>
      assertNear(weights[at], weight, 1e-4),
    );
  }));

test("a proposal keeps its drags and its chance when its parent changes", () =>
  onMarket(scenario, {}, async (page, market) => {
    await button(page, "Propose a scenario").click();
    await field(page, "Its chance").fill("12");
    const rain = slider(page, "In your scenario: Rain?");
    await rain.press("PageUp");
    await rain.press("PageUp");
    const dragged = await valueOf(rain);
    await field(page, "It is most like").selectOption({ label: "Wet" });
    await placeBet(page);
    const { latent, indicators } = await market.read();
    assertNear(latent.classes[2].weight, 0.12, 1e-4);
    assertNear(indicators[0].probabilities[2], dragged, 1e-4);
    assertNear(indicators[1].probabilities[2], 0.7, 1e-4);
  }));

for (const [name, press] of [
  ["a click", (page) => button(page, "Place bet").click()],
  ["Enter in the amount", (page) => field(page, "Amount").press("Enter")],
]) {
  test(`${name} places a purchase whose quote is still on its way`, () =>
    onMarket(probit, {}, async (page, market, account) => {
      const release = await holdQuotes(page);
      await button(page, "Yes: Rain?").click();
      await field(page, "Amount").fill("7");
      await press(page);
      await press(page);
      release();
      await shown(page, "Bet placed.");
      assertNear(await account.balance(), 993, 1e-4);
    }));
}

test("an early press stakes nothing that was neither typed nor seen", () =>
  onMarket(probit, {}, async (page, market, account) => {
    const release = await holdQuotes(page);
    await slider(page, probit.handle).press("PageUp");
    await button(page, "Place bet").click();
    release();
    await shown(card(page, "Your bet"), "Not placed yet");
    assert.equal(await account.balance(), 1000);
    await placeBet(page);
  }));

test("an early press does not carry over to another amount", () =>
  onMarket(probit, {}, async (page, market, account) => {
    const release = await holdQuotes(page);
    await button(page, "Yes: Rain?").click();
    await button(page, "Place bet").click();
    await field(page, "Amount").fill("3");
    release();
    await quotedButton(page).and(page.locator("[aria-busy=false]")).waitFor();
    assert.equal(await account.balance(), 1000);
  }));

test("Page Up and Page Down move the map's centre", () =>
  onMarket(factors, {}, async (page, market) => {
    const cold = async () => (await market.read()).latent.factors[1].mean;
    const centre = slider(page, factors.handle);
    await centre.press("PageUp");
    await placeBet(page);
    assert.ok((await cold()) > 0.2);
    const raised = await centre.getAttribute("aria-valuetext");
    await centre.press("PageDown");
    await eventually(async () => (await centre.getAttribute("aria-valuetext")) !== raised);
    await placeBet(page);
    assertNear(await cold(), 0, 0.05);
  }));
