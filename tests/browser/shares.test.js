// Buying, holding and selling shares. The figures expected are those of Hanson's market maker.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear, eventually } from "../support/index.js";
import { factors, FAMILIES, mixed, openMarket, probit, scenario } from "./families.js";
import { INPUTS, touch } from "./input-devices.js";
import { confirmSale, startFixture, placeBet } from "./fixture.js";
import { assertAccessible, button, card, field, shown, slider } from "./support.js";

const { server, visit, onMarket } = await startFixture({ admin: true });
const LIQUIDITY = 40;
const sharesFor = (amount, price) => LIQUIDITY * Math.log1p(Math.expm1(amount / LIQUIDITY) / price);
const saleOf = (shares, price) => -LIQUIDITY * Math.log1p(price * Math.expm1(-shares / LIQUIDITY));
const cents = (amount) => amount.toFixed(2).replace(/\.00$/, "");
const percent = (probability) => `${Math.round(probability * 100)}%`;
const total = (values) => values.reduce((sum, value) => sum + value, 0);

const bet = (client, market, move, more) => client.post(`${market.api}/bets`, { move, ...more });
const buy = (client, market, index, answer, amount) =>
  bet(client, market, { kind: "buy", index, answer, amount });
const resolve = (market, index, outcome) =>
  market.creator.post(`/v1/questions/${market.indicators[index].questionId}/resolve`, { outcome });
const slipOf = (page) => card(page, "Your bet");
const rowOf = (page, title) => page.locator(".question", { hasText: title });
const holdingOf = (page, title) => page.locator(".holdings li", { hasText: title });

async function assertBalance(account, expected) {
  await eventually(async () => Math.abs((await account.balance()) - expected) < 1e-4);
}

for (const [order, family] of FAMILIES.entries()) {
  const input = INPUTS[order % INPUTS.length];
  test(`${family.name} market, by ${input.name}: Yes wins what the slip said, or sells at a profit`, () =>
    onMarket(family, input.device, async (page, market, account) => {
      const shares = sharesFor(20, market.indicators[0].probability);
      await input.press(button(page, "Yes: Rain?"));
      await shown(slipOf(page), `20 credits wins ${cents(shares)} if YES`);
      await placeBet(page, input);
      await shown(rowOf(page, "Rain?"), `You hold ${cents(shares)} YES`);

      const { indicators } = await buy(market.creator, market, 0, "YES", 30);
      const price = indicators[0].probability;
      if (input === touch) await input.press(button(page, "What you hold (1)"));
      await shown(holdingOf(page, "Rain?"), `+${cents(saleOf(shares, price) - 20)}`);
      await input.press(button(page, "Sell: Rain?"));
      await input.press(field(page, "Half"));
      const cash = saleOf(shares / 2, price);
      await shown(page.getByRole("dialog"), `+${cents(cash - 10)}`);
      assertNear(await confirmSale(page, input), cash, 0.006);

      await resolve(market, 0, "YES");
      await assertBalance(account, 980 + cash + shares / 2);
      await page.goto("/portfolio/ledger");
      await shown(page, `Bought ${cents(shares)} YES on “Rain?”`);
      await shown(page, `Sold ${cents(shares / 2)} YES on “Rain?”`);
      await shown(page, "Payout for shares of “Rain?”");
    }));
}

test("the slip switches sides, wants an amount, and tells of shares that cancel out", () =>
  onMarket(probit, {}, async (page, market, account) => {
    const held = (await buy(account, market, 0, "YES", 5)).shares;
    const price = 1 - (await market.read()).indicators[0].probability;
    await button(page, "Yes: Rain?").click();
    await field(page, "Amount").fill("");
    await shown(slipOf(page), "Type an amount");
    assert.ok(await button(page, "Place bet").isDisabled());
    await field(page, "Amount").fill("30");
    await button(slipOf(page), `No ${percent(price)}`).click();
    const shares = sharesFor(30, price);
    await shown(slipOf(page), `30 credits wins ${cents(shares)} if NO`);
    await shown(slipOf(page), `${cents(held)} is yours whatever happens`);
    await placeBet(page);
    await shown(holdingOf(page, "Rain?"), `${cents(shares - held)} NO`);
    await assertBalance(account, 965 + held);
  }));

test("a purchase that reaches the highest price says how little it spends", () =>
  onMarket(probit, {}, async (page) => {
    await button(page, "Yes: Rain?").click();
    await field(page, "Amount").fill("900");
    await shown(slipOf(page), /Only [\d.]+ of your 900 is spent/);
    assert.ok((await placeBet(page)) < 900);
  }));

test("a range of numbers, a range of dates and a level each pay just where the slip said", () =>
  onMarket(mixed, {}, async (page, market, account) => {
    const place = async (index, [first, last], words) => {
      const { distribution } = (await market.read()).indicators[index];
      const shares = sharesFor(20, total(distribution.slice(first, last + 1)));
      await shown(slipOf(page), `20 credits wins ${cents(shares)} if ${words}`);
      await assertAccessible(page);
      await placeBet(page);
      return shares;
    };
    await button(page, "Lower: Rainfall?").click();
    await field(page, "From").selectOption("10 mm");
    await field(page, "To").selectOption("under 100 mm");
    const rain = await place(1, [5, 8], "10 mm to under 100 mm");
    await button(page, "Later: First snow?").click();
    await field(page, "From").selectOption("2 Jan 2050");
    const snow = await place(2, [11, 11], "2 Jan 2050 or later");
    await button(page, "Pick one: Warning?").click();
    await slipOf(page).getByRole("button", { name: /^Red/ }).click();
    const red = await place(3, [2, 2], "“Red”");
    await shown(card(page, "Recent bets"), `bought ${cents(red)} shares of “Red” on “Warning?”`);

    await resolve(market, 1, 10);
    await resolve(market, 2, Date.UTC(2050, 0, 2));
    await resolve(market, 3, "Red");
    await assertBalance(account, 940 + rain + snow + red);
  }));

test("one end of a range moves alone, and the lopsided forecast is what is bought", () =>
  onMarket(
    probit,
    {},
    async (page, market) => {
      await page.getByRole("button", { name: /^Snowfall\?/ }).click();
      for (let press = 0; press < 6; press++) await slider(page, "High end").press("PageUp");
      await shown(slipOf(page), "wins up to");
      await placeBet(page);
      const { low, median, high } = (await market.read()).indicators[0].range;
      for (const [found, asked] of [
        [low, 30],
        [median, 40],
        [high, 80],
      ])
        assertNear(found, asked, 0.5);
    },
    {
      indicators: [
        {
          title: "Snowfall?",
          answers: { kind: "numeric", min: 0, max: 100, bins: 50 },
          range: { low: 30, median: 40, high: 50 },
        },
      ],
    },
  ));

test("a position lists holdings and drags, and “Sell all” says what it leaves", () =>
  onMarket(factors, {}, async (page, market, account) => {
    const { stake } = await bet(account, market, { kind: "latent", factor: 1, mean: 0.3, sd: 1 });
    await buy(account, market, 0, "YES", 10);
    await buy(account, market, 1, "NO", 15);
    await market.creator.post(`/v1/questions/${market.indicators[1].questionId}/close`);
    await shown(holdingOf(page, "Moved “Cold” from 0.00 to 0.30"), cents(stake));
    await shown(holdingOf(page, "Wind?"), "Closed.");
    assert.equal(await button(page, "Sell: Wind?").count(), 0);

    const before = await account.balance();
    await button(page, "Sell all").click();
    await shown(page.getByRole("dialog"), "Left after this sale: your shares of “Wind?”");
    const cash = await confirmSale(page);
    await shown(page, "Left: your shares of “Wind?”");
    assertNear((await account.balance()) - before, cash, 0.006);
    await holdingOf(page, "Rain?").waitFor({ state: "detached" });
    await shown(card(page, "Recent bets"), /sold [\d.]+ YES on “Rain\?”, and the drags/);
  }));

test("“Sell all” never charges for a drag that has gone badly", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await bet(account, market, { kind: "latent", mean: 0.3, sd: 1 });
    await bet(market.creator, market, { kind: "latent", mean: -2, sd: 1 });
    await buy(account, market, 0, "YES", 10);
    const before = await account.balance();
    await button(page, "Sell all").click();
    await shown(page.getByRole("dialog"), /Left after this sale: .*your drags.*would cost you/);
    await confirmSale(page);
    assert.ok((await account.balance()) - before > 9.99);

    await button(page, "Sell all").click();
    await shown(page.getByRole("dialog"), "would cost you");
    await page.keyboard.press("Escape");
    await button(page, "Sell drags").click();
    await shown(page.getByRole("dialog"), "You pay in");
  }));

test("for points the slip says what is scored, and a sale frees the cap", async () => {
  const account = await server.signUp();
  const endsAt = Date.now() + 86_400_000;
  const cup = await account.post("/v1/tournaments", { title: "Cup", mode: "points", endsAt });
  const { id } = await account.post("/v1/markets", {
    ...probit.terms,
    title: "For points",
    liquidity: LIQUIDITY,
    tournamentId: cup.id,
  });
  await visit({ account }, async (page) => {
    await page.goto(`/markets/${id}`);
    await button(page, "Yes: Rain?").click();
    await shown(slipOf(page), `20 points wins ${cents(sharesFor(20, 0.4))} if YES`);
    await shown(slipOf(page), `You score ${cents(sharesFor(20, 0.4) - 20)} if you are right`);
    await placeBet(page);
    await button(page, "Sell: Rain?").click();
    await shown(page.getByRole("dialog"), "Cap freed");
    assert.equal(await confirmSale(page), 20);
  });
  assert.equal(await account.balance(), 1000);
});

test("a cancelled market says that everyone was refunded", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await buy(account, market, 0, "YES", 10);
    await server.admin.post(`${market.api}/cancel`);
    await shown(page, "Everyone has got back what they put in.");
    await assertBalance(account, 1000);
  }));

test("a limit order is placed from the slip, and its fills are told of", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await button(page, "No: Rain?").click();
    await button(page, "Wait for a better price").click();
    await page.getByLabel("Highest price (NO is now at 60%)").fill("50");
    await shown(page.getByRole("dialog"), "20 credits wins at least 40 if NO");
    await button(page, "Place the order").click();
    await shown(card(page, "Orders"), "buys NO at 50% or less on “Rain?”");
    await assertBalance(account, 980);

    await buy(market.creator, market, 0, "YES", 15);
    await shown(
      card(page, "Recent bets"),
      /bought [\d.]+ NO on “Rain\?”.* to 50%, by a limit order/,
    );
    await market.creator.post(`${market.api}/orders`, {
      questionId: market.indicators[0].questionId,
      when: "below",
      threshold: 0.55,
      budget: 2,
    });
    await shown(
      card(page, "Recent bets"),
      "bought 4 NO on “Rain?”, by a limit order that met another",
    );
    await page.goto("/portfolio/orders");
    await shown(page, "Buys NO at 50% or less on “Rain?”");
    await page.goto("/portfolio/ledger");
    await shown(
      page,
      "Bought 4 NO on “Rain?”, by a limit order that met another, for 2 of its budget",
    );
    await page.goto("/notifications");
    await shown(page, "Your limit order bought 4 NO on “Rain?”, for 2 credits.");
  }));

test("a percentage and N/A are given, shown with their prices, and paid", async () => {
  const [market, account] = await Promise.all([openMarket(server, mixed), server.signUp()]);
  const rain = (await buy(account, market, 0, "YES", 10)).shares;
  const red = (await buy(account, market, 3, "Red", 10)).shares;
  const wet = (await buy(account, market, 1, { from: 100 }, 10)).sharesByAnswer;
  await visit({ account: market.creator }, async (page) => {
    await page.goto(`${market.page}/manage`);
    const answer = async (title, fill) => {
      await button(page.getByRole("listitem").filter({ hasText: title }), "Resolve").click();
      await fill();
      await button(page, "Confirm the answer").click();
      await page.getByRole("dialog").waitFor({ state: "detached" });
    };
    await answer("Rain?", async () => {
      await field(page, "A percentage").check();
      await field(page, "How much it counts as YES").fill("135");
      assert.ok(await button(page, "Confirm the answer").isDisabled());
      await field(page, "How much it counts as YES").fill("35");
    });
    await answer("Warning?", async () => {
      await field(page, "What happened").selectOption("Split it between the levels");
      await field(page, "Amber").fill("75");
      assert.ok(await button(page, "Confirm the answer").isDisabled());
      await field(page, "Red").fill("25");
    });
    await answer("Rainfall?", () => field(page, "What happened").selectOption("Cancel it (N/A)"));
    await page.goto(market.page);
    await shown(rowOf(page, "Rain?"), "A share pays 0.35 for YES, 0.65 for NO");
    await shown(rowOf(page, "Warning?"), "A share pays 0.75 for “Amber”, 0.25 for “Red”");
    await shown(rowOf(page, "Rainfall?"), /A share pays 0\.\d+ for/);
    await shown(rowOf(page, "Rainfall?"), "N/A");
  });
  const prices = (await market.read()).indicators[1].settlementPrice;
  const forWet = total(wet.map((shares, place) => shares * prices[place]));
  await assertBalance(account, 970 + 0.35 * rain + 0.25 * red + forWet);
});

const signed = (value) => value.toFixed(2).replace("-", "−");
const given = async (market) =>
  market.creator.post(`${market.api}/conditional`, { given: { from: 0 } });
const CAPPED = [
  [probit, "Chance of yes", ({ indicators }) => percent(indicators[0].probability)],
  [probit, "If it goes badly", ({ indicators }) => percent(indicators[0].low.probability)],
  [scenario, "Wet", ({ latent }) => percent(latent.classes[1].weight)],
  [scenario, "If “Dry”", ({ indicators }) => percent(indicators[0].probabilities[0])],
  [factors, "Its link to Cold", ({ indicators }) => signed(indicators[0].loadings[1]), "PageUp"],
  [
    probit,
    "If “Goes well”: Wind?",
    async (_, market) => percent((await given(market)).given[1].probability),
    "End",
    "/if?given=Goes well",
  ],
];
for (const [family, name, read, key = "End", tab] of CAPPED) {
  test(`a capped bet on “${name}” shows the figure that it reaches`, () =>
    onMarket(family, {}, async (page, market) => {
      await page.goto(market.page + (tab ?? `?question=${market.indicators[0].questionId}`));
      for (let press = 0; press < 3; press++) await slider(page, name).press(key);
      await field(page, "Stake at most").fill("2");
      await shown(slipOf(page), "Your cap pays for");
      const row = page.locator(".slider", { has: slider(page, name) });
      await shown(row, "asked");
      const reading = await row.locator(".reading").textContent();
      const claim = await slipOf(page).locator(".claim").textContent();
      await placeBet(page);
      assert.equal(reading, await read(await market.read(), market));
      assert.ok(family === factors || claim.includes(reading), claim);
    }));
}

test("History says that a bet on a loading moved the curve", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await bet(account, market, { kind: "latent", mean: 1, sd: 1 });
    await bet(account, market, {
      kind: "state",
      indicators: [0, 1, 2].map((index) => ({ index, loading: 0.3 })),
    });
    await shown(
      card(page, "Recent bets"),
      "changed the questions’ odds, which moved the curve from 1.00",
    );
  }));

test("the curve that a purchase would leave is drawn as the server has it", () =>
  onMarket(
    probit,
    {},
    async (page) => {
      await page.getByRole("button", { name: "Yes: Rain?" }).click();
      await field(page, "Amount").fill("100");
      await shown(slipOf(page), "100 credits wins");
      const peak = await page.locator(".latent-card .line.yours").evaluate((path) => {
        const points = Array.from({ length: 400 }, (_, step) =>
          path.getPointAtLength((step * path.getTotalLength()) / 400),
        );
        const top = points.reduce((highest, point) => (point.y < highest.y ? point : highest));
        return top.matrixTransform(path.getScreenCTM()).x;
      });
      const { x, width } = await slider(page, probit.handle).boundingBox();
      // A strong yes cuts off the low end, so the peak lies to the left of the mean.
      assert.ok(peak < x + width / 2 - 10, `${peak} and ${x + width / 2}`);
    },
    {
      indicators: probit.terms.indicators.map((one) => ({
        ...one,
        probability: 0.3,
        loading: 0.97,
      })),
    },
  ));
