// Trading a choice, and a number with closed ends. The figures expected are those of an LMSR.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear, eventually, password } from "../support/index.js";
import { factors, probit, scenario } from "./families.js";
import { confirmSale, placeBet, startFixture } from "./fixture.js";
import { assertAccessible, button, card, field, PHONE, shown, slider } from "./support.js";

const { onMarket } = await startFixture();
const LIQUIDITY = 40;
const sharesFor = (amount, price) => LIQUIDITY * Math.log1p(Math.expm1(amount / LIQUIDITY) / price);

const winner = { title: "Winner?", answers: { kind: "choice", levels: ["Ann", "Bo", "Cy"] } };
const distribution = [0.5, 0.3, 0.2];
const ODDS = new Map([
  [probit, { distribution, loading: 0.6 }],
  [
    scenario,
    {
      distributions: [
        [0.7, 0.2, 0.1],
        [0.3, 0.4, 0.3],
      ],
    },
  ],
  [factors, { distribution, loadings: [0.6, 0] }],
]);
const withChoice = (family) => ({
  indicators: [{ ...winner, ...ODDS.get(family) }, ...family.terms.indicators],
});
const pricesIn = async (market) => (await market.read()).indicators[0].distribution;

for (const [family, device] of [
  [probit, {}],
  [scenario, PHONE],
  [factors, {}],
]) {
  test(`${family.name} market: bets for and against an answer, one's own odds, and its link`, () =>
    onMarket(
      family,
      device,
      async (page, market) => {
        const slip = card(page, "Your bet");
        await button(page, "No: Bo, Winner?").click();
        await shown(slip, `20 credits wins ${sharesFor(20, 0.7).toFixed(2)} if not “Bo”`);
        await assertAccessible(page);
        await placeBet(page);
        await shown(page, `You hold ${sharesFor(20, 0.7).toFixed(2)} shares against “Bo”`);
        assertNear((await pricesIn(market))[1], 0.3 * Math.exp(-20 / LIQUIDITY), 1e-6);

        await page.locator(".question-title", { hasText: "Winner?" }).click();
        const before = await pricesIn(market);
        await slider(page, "Its chance: Cy").press("PageUp");
        await shown(slip, /You move it from Cy \d+% to Cy \d+%/);
        await placeBet(page);
        const after = await pricesIn(market);
        assert.ok(after[2] > before[2] + 0.04);
        assertNear(after[0] / after[1], before[0] / before[1], 1e-4);

        const link = {
          [probit.name]: "Its link to the big picture",
          [scenario.name]: "If “Wet”: Cy",
          [factors.name]: "Its link to Wetness",
        };
        const linkOf = ({ indicators: [{ loading, loadings, distributions }] }) =>
          loading ?? loadings?.[0] ?? distributions[1][2];
        const was = linkOf(await market.read());
        await slider(page, link[family.name]).press("PageDown");
        await placeBet(page);
        assert.ok(linkOf(await market.read()) < was - 0.02);
      },
      withChoice(family),
    ));
}

test("a choice is sold, read in history and insights, resolved and paid", () =>
  onMarket(
    probit,
    {},
    async (page, market, account) => {
      await button(page, "Yes: Cy, Winner?").click();
      await placeBet(page);
      await button(page, "Sell: Winner?").click();
      await field(page, "Half").click();
      const cash = await confirmSale(page);

      await page.goto("/portfolio");
      await shown(page, /[\d.]+ shares of “Cy” on “Winner\?” · cost/);
      await page.goto("/portfolio/ledger");
      await shown(page, /Bought [\d.]+ shares of “Cy” on “Winner\?”/);
      await shown(page, /Sold [\d.]+ shares of “Cy” on “Winner\?”/);

      await page.goto(`${market.page}/history`);
      await shown(
        card(page, "Recent bets"),
        /shares of “Cy” on “Winner\?”, moving it from Cy 20% to Cy 51%/,
      );
      await page.getByRole("img", { name: "The prices of “Winner?” over time" }).waitFor();
      await page.goto(`${market.page}/insights`);
      await shown(card(page, "Possible futures").locator(".badge"), /^(Ann|Bo|Cy)$/);
      await page.goto(`${market.page}/if`);
      await field(page, "Suppose: Winner?").selectOption("Cy");
      await shown(card(page, "If these answers came in"), "would be");
      await assertAccessible(page);

      const data = { name: market.creator.name, password };
      await page.request.post("/v1/session", { data, headers: { "X-Lavex-Page": "1" } });
      await page.goto(`${market.page}/manage`);
      await button(page, "Resolve").first().click();
      await field(page, "The answer").selectOption("Cy");
      await button(page, "Confirm the answer").click();
      await shown(card(page, "Your questions").locator(".badge"), "Cy");
      const expected = 980 + cash + sharesFor(20, 0.2) / 2;
      await eventually(async () => Math.abs((await account.balance()) - expected) < 0.01);
    },
    withChoice(probit),
  ));

test("a range with closed ends is bought by its steps, and offers nothing beyond them", () => {
  const answers = { kind: "numeric", min: 0, max: 40, bins: 4, closedMin: true, closedMax: true };
  const seats = { title: "Seats?", answers, distribution: [0.45, 0.05, 0.05, 0.45] };
  return onMarket(
    probit,
    {},
    async (page) => {
      const slip = card(page, "Your bet");
      await button(page, "Lower: Seats?").click();
      assert.deepEqual(await field(slip, "From").getByRole("option").allTextContents(), [
        "0",
        "10",
        "20",
        "30",
      ]);
      await field(slip, "To").selectOption("under 10");
      await shown(slip, `20 credits wins ${sharesFor(20, 0.45).toFixed(2)} if 0 to under 10`);
      await placeBet(page);
      await page.locator(".question-title", { hasText: "Seats?" }).click();
      await slider(page, "Low end").press("Home");
      await placeBet(page);
    },
    { indicators: [seats, ...probit.terms.indicators] },
  );
});
