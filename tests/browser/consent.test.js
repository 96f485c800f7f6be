// What is confirmed is what was seen, whatever others do meanwhile.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear, eventually } from "../support/index.js";
import { mixed, openMarket, probit } from "./families.js";
import { startFixture, placeBet, quotedButton } from "./fixture.js";
import { assertAccessible, button, card, field, shown, slider } from "./support.js";

const { server, visit, onMarket } = await startFixture();
// The same drag then costs the same from either side.
const EVEN_ODDS = {
  indicators: probit.terms.indicators.map((one) => ({ ...one, probability: 0.5 })),
};
const bet = (client, market, move) => client.post(`${market.api}/bets`, { move });
const curveAt = (mean) => ({ kind: "latent", mean, sd: 1 });

/** Runs `act` once, between the next press and its arrival at the server. */
function justBefore(page, pattern, act) {
  let acted = false;
  return page.route(pattern, async (route) => {
    if (!acted && !route.request().postDataJSON().dryRun) {
      acted = true;
      await act();
    }
    await route.continue();
  });
}

/** Gives the move that a key press on a slider drafts. */
async function nudge(page, handle, key) {
  const quoted = page.waitForResponse((response) => response.request().postDataJSON()?.dryRun);
  await slider(page, handle).press(key);
  return (await quoted).request().postDataJSON().move;
}

test("an open sale keeps its figure, and paying in is a step of its own", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await bet(account, market, curveAt(0.3));
    const quote = () => account.post(`${market.api}/sell`, { dryRun: true, minCash: -1e6 });
    const seen = await quote();
    await button(page, "Sell drags").click();
    const dialog = page.getByRole("dialog");
    await shown(dialog, "You get now");

    await bet(market.creator, market, curveAt(-2));
    const owed = -(await quote()).cash;
    assert.ok(seen.cash > 0 && owed > 0, `${seen.cash} and ${owed}`);
    await shown(dialog, `You would now pay in ${owed.toFixed(2)} credits`);
    await shown(dialog.locator(".lines"), seen.cash.toFixed(2));
    assert.ok(await button(dialog, "Confirm sale").isDisabled());
    await assertAccessible(page);

    const before = await account.balance();
    await button(dialog, "Use the new figures").click();
    assert.ok(await button(dialog, "Pay in and sell").isDisabled());
    await field(dialog, `I agree to pay in ${owed.toFixed(2)} credits`).check();
    await button(dialog, "Pay in and sell").click();
    await shown(page, `Sold. You paid in ${owed.toFixed(2)} credits.`);
    assertNear(before - (await account.balance()), owed);
  }));

test("a deposit that rises while it is shown must be accepted", async () => {
  const market = await openMarket(server, probit);
  await visit({ account: market.creator }, async (page) => {
    await page.goto(`${market.page}/manage`);
    const form = card(page, "Add a question");
    await form.getByRole("textbox", { name: "New question" }).fill("Hail?");
    await shown(form, "Deposit");
    await market.creator.post(`${market.api}/liquidity`, { subsidy: 200 });
    await shown(form, "The deposit is now");
    assert.ok(await button(form, "Add the question").isDisabled());
    await button(form, "Use the new figures").click();
    await button(form, "Add the question").click();
    await shown(page, "The question is in.");
  });
});

for (const key of ["PageUp", "ArrowRight"]) {
  test(`a drag by ${key} is not turned around by a bet that gets in first`, () =>
    onMarket(
      probit,
      {},
      async (page, market, account) => {
        const { mean: step } = await nudge(page, probit.handle, key);
        await bet(market.creator, market, curveAt(-step));
        await page.reload();
        assertNear((await nudge(page, probit.handle, key)).mean, 0);
        await justBefore(page, "**/bets", () => bet(market.creator, market, curveAt(step)));
        await quotedButton(page).click();
        await shown(card(page, "Your bet"), "Someone else bet first");
        assert.equal(await account.balance(), 1000);
      },
      EVEN_ODDS,
    ));
}

test("nor is a bet on a number, in a market with no price to compare", () =>
  onMarket(
    mixed,
    {},
    async (page, market, account) => {
      await page.getByRole("button", { name: /^Snowfall\?/ }).click();
      const move = await nudge(page, "Best guess", "PageUp");
      const shift = move.range.median - market.indicators[0].range.median;
      const range = Object.fromEntries(
        Object.entries(move.range).map(([part, value]) => [part, value + shift]),
      );
      await justBefore(page, "**/bets", () => bet(market.creator, market, { ...move, range }));
      await quotedButton(page).click();
      await shown(card(page, "Your bet"), "Someone else bet first");
      assert.equal(await account.balance(), 1000);
    },
    {
      indicators: ["Snowfall?", "Rainfall?", "Sunshine?"].map((title) => ({
        title,
        answers: { kind: "numeric", min: 0, max: 100, bins: 10 },
        range: { low: 25, median: 45, high: 65 },
        loading: 0.5,
      })),
    },
  ));

test("a slip that the market has turned around waits to be read again", () =>
  onMarket(probit, {}, async (page, market) => {
    const { mean } = await nudge(page, probit.handle, "PageUp");
    await bet(market.creator, market, curveAt(2 * mean));
    await shown(card(page, "Your bet"), "The market moved");
    assert.ok(await button(page, "Place bet").isDisabled());
    await button(page, "Use the new figures").click();
    await placeBet(page);
    assertNear((await market.read()).latent.mean, mean);
  }));

test("a page that has not heard of a move does not bet against it", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await page.routeWebSocket("**/stream", () => {});
    await page.reload();
    await slider(page, probit.handle).waitFor();
    await bet(market.creator, market, curveAt(1));
    await nudge(page, probit.handle, "PageUp");
    await quotedButton(page).click();
    await shown(card(page, "Your bet"), "Someone else bet first");
    assert.equal(await account.balance(), 1000);
  }));

test("a purchase takes a better price unasked, and then holds on to that one", () =>
  onMarket(probit, {}, async (page, market) => {
    const slip = card(page, "Your bet");
    await button(page, "Yes: Rain?").click();
    await shown(slip, "from 40%");
    await bet(market.creator, market, { kind: "price", index: 0, probability: 0.2 });
    await shown(slip, "from 20%");
    assert.ok(await button(page, "Place bet").isEnabled());
    await bet(market.creator, market, { kind: "price", index: 0, probability: 0.3 });
    await shown(slip, "The market moved");
    assert.ok(await button(page, "Place bet").isDisabled());
  }));

test("a purchase waits to be read again when its question is reworded", () =>
  onMarket(probit, {}, async (page, market) => {
    const path = `/v1/questions/${market.indicators[0].questionId}`;
    await button(page, "Yes: Rain?").click();
    await shown(card(page, "Your bet"), "credits wins");
    await market.creator.patch(path, { title: "No rain?" });
    await shown(card(page, "Your bet"), "Read the slip again.");
    assert.ok(await button(page, "Place bet").isDisabled());
  }));

test("shares are not sold for less than was shown", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await bet(account, market, { kind: "buy", index: 0, answer: "YES", amount: 20 });
    const before = await account.balance();
    await button(page, "Sell: Rain?").click();
    await justBefore(page, "**/sell", () =>
      bet(market.creator, market, { kind: "buy", index: 0, answer: "NO", amount: 10 }),
    );
    await button(page, "Confirm sale").click();
    await shown(page.getByRole("dialog"), "You would now get");
    assert.equal(await account.balance(), before);
  }));

test("an order whose mark is passed says so, before and after it is placed", () =>
  onMarket(probit, {}, async (page, market) => {
    await button(page, "New order").click();
    const dialog = page.getByRole("dialog");
    await field(dialog, "An order on").selectOption("Rain?");
    await dialog.getByLabel("Highest price").fill("35");
    assert.ok(await button(dialog, "Place the order").isEnabled());
    await bet(market.creator, market, { kind: "price", index: 0, probability: 0.3 });
    await shown(dialog, "YES is already below your price, at 30%");
    assert.ok(await button(dialog, "Place the order").isDisabled());

    await field(dialog, "Bet at once").check();
    await button(dialog, "Place the order").click();
    await shown(page, "Your order is placed, and bets at once");
    await eventually(async () => (await market.read()).indicators[0].probability > 0.349);
  }));
