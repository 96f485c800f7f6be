// A forecaster's journey, from finding a market to being paid, in every family and by every input device.
import assert from "node:assert/strict";
import test from "node:test";

import { eventually } from "../support/index.js";
import { FAMILIES, mixed, openMarket, probit, scenario } from "./families.js";
import { INPUTS, mouse, touch } from "./input-devices.js";
import { startFixture, placeBet, quotedButton } from "./fixture.js";
import { button, card, centreOf, dragByMouse, field, shown, slider } from "./support.js";

const { server, visit, onMarket } = await startFixture();
const percent = (probability) => `${Math.round(probability * 100)}%`;
const priceOf = (page, title) =>
  page.locator(".question", { hasText: title }).locator(".price .reading");

test("someone signs up, drags with the mouse, bets, and sees it in a second tab", async () => {
  const market = await openMarket(server, probit, { title: "A findable winter" });
  await visit({}, async (page) => {
    await page.goto("/");
    await field(page, "Search markets").fill("findable");
    await page.getByRole("link", { name: market.title }).click();
    const tab = await page.context().newPage();
    await tab.goto(market.page);
    await shown(priceOf(tab, "Rain?"), "40%");

    await page.bringToFront();
    await dragByMouse(slider(page, probit.handle), 50);
    await shown(card(page, "Your bet"), "closer to “Goes well” than the market thinks");
    await button(page, "Sign in to bet").click();
    await field(page, "Name").fill("newcomer");
    await field(page, "Password").fill("a long password");
    await button(page, "Create account").click();
    await button(page, "Place bet").waitFor();
    const previewed = await priceOf(page, "Rain?").textContent();
    const stake = await placeBet(page);

    const { indicators, volume } = await market.read();
    assert.ok(indicators[0].probability > 0.45);
    assert.equal(previewed, percent(indicators[0].probability));
    assert.ok(Math.abs(volume - stake) <= 0.005);
    await shown(page.locator("[data-balance]"), (1000 - volume).toFixed(2));
    await tab.bringToFront();
    await shown(priceOf(tab, "Rain?"), previewed);
    await shown(card(tab, "Recent bets"), "newcomer moved the curve");
  });
});

async function betThreeWays(page, input, family, market) {
  await input.slide(slider(page, family.handle), 1);
  await placeBet(page, input);
  const dragged = await market.read();
  assert.ok(family.dragged(dragged) > family.dragged(market));

  await input.press(page.getByRole("button", { name: /^Rain\?/ }));
  await input.slide(slider(page, family.conditional), -1);
  await placeBet(page, input);
  const conditioned = await market.read();
  assert.ok(family.conditioned(conditioned) < family.conditioned(dragged) - 0.02);

  await input.press(button(page, "No: Rain?"));
  await input.type(field(page, "Amount"), "7");
  assert.equal(await placeBet(page, input), 7);
  assert.ok(
    (await market.read()).indicators[0].probability < conditioned.indicators[0].probability,
  );
}

for (const family of FAMILIES) {
  for (const input of INPUTS) {
    test(`${family.name} market, by ${input.name}: three bets, a sale and the payout`, async () => {
      const [market, account] = await Promise.all([openMarket(server, family), server.signUp()]);
      await visit({ account, ...input.device }, async (page) => {
        await page.goto(market.page);
        await betThreeWays(page, input, family, market);

        const before = await account.balance();
        await input.press(button(page, "Sell all"));
        await input.press(field(page, "Half"));
        await input.press(button(page, "Confirm sale"));
        await shown(page, "Sold.");
        assert.ok((await account.balance()) > before);

        for (const { questionId, answers, range } of market.indicators) {
          const outcome = answers.kind === "yesNo" ? "NO" : Math.round(range.median);
          await market.creator.post(`/v1/questions/${questionId}/resolve`, { outcome });
        }
        await eventually(async () => (await market.read()).status === "settled");
        const profit = Math.abs((await account.balance()) - 1000)
          .toFixed(2)
          .replace(/\.00$/, "");
        await shown(card(page, "Your position"), new RegExp(`^[+−]${profit}$`));
      });
    });
  }
}

test("a side handle narrows the curve, and a cap stops the move short", () =>
  onMarket(probit, {}, async (page, market) => {
    await dragByMouse(slider(page, "How unsure you are, right handle"), -45);
    await shown(card(page, "Your bet"), "It is more certain than the market thinks.");
    await field(page, "Stake at most").fill("2");
    await shown(card(page, "Your bet"), "Your cap pays for");
    assert.equal(await placeBet(page), 2);
    const { mean, sd } = (await market.read()).latent;
    assert.ok(Math.abs(mean) < 1e-9 && sd > 0.6 && sd < 1);
  }));

test("“only this question” leaves the others, and a typed chance is the fill", () =>
  onMarket(probit, {}, async (page, market) => {
    await page.getByRole("button", { name: /^Wind\?/ }).click();
    await field(page, "Or type it").fill("95");
    await shown(card(page, "Your bet"), /credits wins .* if YES/);
    await page.getByLabel("Only this question").check();
    await placeBet(page);
    const prices = (await market.read()).indicators.map(({ probability }) =>
      probability.toFixed(6),
    );
    assert.deepEqual(prices, ["0.400000", "0.950000", "0.600000"]);
  }));

test("a number's range is dragged, and a date is bet sooner", () =>
  onMarket(mixed, touch.device, async (page, market) => {
    await touch.press(page.getByRole("button", { name: /^Rainfall\?/ }));
    await touch.slide(slider(page, "Best guess"), 1);
    await touch.slide(slider(page, "High end"), -0.5);
    await placeBet(page, touch);
    const moved = await market.read();
    const { low, median, high } = moved.indicators[1].range;
    assert.ok(median > 40 && high / low < 8);

    await touch.press(button(page, "Sooner: First snow?"));
    await placeBet(page, touch);
    assert.ok((await market.read()).indicators[2].range.median < moved.indicators[2].range.median);
  }));

test("a new scenario is proposed and backed in one bet", () =>
  onMarket(scenario, {}, async (page, market) => {
    await button(page, "Propose a scenario").click();
    await field(page, "Its name").fill("Stormy");
    await slider(page, "In your scenario: Wind?").press("End");
    await placeBet(page);
    await slider(page, "Stormy").waitFor();
    const { latent, indicators } = await market.read();
    assert.equal(latent.classes[2].name, "Stormy");
    assert.equal(indicators[1].probabilities[2].toFixed(2), "0.99");
  }));

test("the what-if tab shows the server's figures, and bets on a named range", () =>
  onMarket(
    probit,
    {},
    async (page, market, account) => {
      const given = () => account.post(`${market.api}/conditional`, { given: { from: 1 } });
      // P(z > 1) for a standard normal.
      await page.getByRole("link", { name: "Flood 16%" }).click();
      const before = await given();
      await mouse.slide(slider(page, "If “Flood”: Wind?"), -2);
      await placeBet(page);
      assert.ok((await given()).given[1].probability < before.given[1].probability - 0.03);

      await page.getByRole("radiogroup", { name: "Suppose: Rain?" }).getByLabel("Yes").check();
      const outcomes = [{ questionId: market.indicators[0].questionId, outcome: "YES" }];
      const { indicators } = await account.post(`${market.api}/what-if`, { outcomes });
      await page.reload();
      await shown(
        page.locator(".suppositions li", { hasText: "Frost?" }),
        percent(indicators[2].probability),
      );
    },
    { regions: [{ name: "Flood", from: 1 }] },
  ));

test("named ranges and the total follow a drag that is still held", () =>
  onMarket(
    probit,
    {},
    async (page, market, account) => {
      const chip = (name) => page.locator(".chip", { hasText: name });
      await shown(chip("Flood"), "16%");
      const { x, y } = await centreOf(slider(page, probit.handle));
      await page.mouse.move(x, y);
      await page.mouse.down();
      const quoted = page.waitForRequest((request) => request.postDataJSON()?.slip);
      await page.mouse.move(x + 80, y);
      const { move } = (await quoted).postDataJSON();
      const { regions, atLeast } = await account.post(`${market.api}/headlines`, { move });
      await shown(chip("Flood").locator(".change .reading"), percent(regions[0].probability));
      await shown(chip("Storms").locator(".change .reading"), percent(atLeast));
      await page.mouse.up();
      await page.getByLabel("Discard this bet").click();
      await page.getByRole("link", { name: "Flood 16%", exact: true }).waitFor();
    },
    { regions: [{ name: "Flood", from: 1 }], total: { name: "Storms", threshold: 2 } },
  ));

test("selling half and then all of an odd amount leaves nothing", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await button(page, "Yes: Rain?").click();
    await field(page, "Amount").fill("1.012345");
    await placeBet(page);
    for (const part of ["Half", "All"]) {
      await button(page, "Sell all").click();
      await field(page, part).check();
      await button(page, "Confirm sale").click();
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }
    await shown(card(page, "Your position"), "Nothing is left to sell.");
    assert.ok(1000 - (await account.balance()) < 1e-4);
    assert.equal((await market.read()).indicators[0].probability.toFixed(9), "0.400000000");
  }));

test("the slip says when the market has moved, and when it has closed", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await button(page, "Yes: Rain?").click();
    await shown(card(page, "Your bet"), "from 40%");
    await market.creator.post(`${market.api}/bets`, {
      move: { kind: "price", index: 0, probability: 0.5 },
    });
    await shown(card(page, "Your bet"), "The market moved");
    await shown(card(page, "Your bet"), "from 50%");
    await button(page, "Use the new figures").click();

    // The close arrives after the press, as it would for a page that had not heard of it yet.
    await page.route("**/bets", async (route) => {
      if (!route.request().postDataJSON().dryRun) await market.creator.post(`${market.api}/close`);
      await route.continue();
    });
    await quotedButton(page).click();
    await shown(card(page, "Your bet").getByRole("alert"), /Not placed.*closed/i);
    assert.equal(await card(page, "Your position").count(), 0);
    assert.equal(await account.balance(), 1000);
  }));

test("a purchase that someone beats to it goes through only if it wins about as much", () =>
  onMarket(probit, {}, async (page, market, account) => {
    const rivals = [0.6, 0.6001];
    await page.route("**/bets", async (route) => {
      if (!route.request().postDataJSON().dryRun && rivals.length > 0) {
        await market.creator.post(`${market.api}/bets`, {
          move: { kind: "price", index: 0, probability: rivals.shift() },
        });
      }
      await route.continue();
    });
    await button(page, "Yes: Rain?").click();
    await quotedButton(page).click();
    await shown(card(page, "Your bet"), "Someone else bet first");
    assert.equal(await account.balance(), 1000);
    await shown(card(page, "Your bet"), "from 60%");
    await button(page, "Use the new figures").click();
    await placeBet(page);
    await shown(page, /20 credits wins .* if YES. The market had moved a little./);
  }));
