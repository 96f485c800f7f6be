// Funding a market from its page: as a stranger, as its creator and as an admin.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear } from "../support/index.js";
import { openMarket, probit } from "./families.js";
import { startFixture } from "./fixture.js";
import { assertAccessible, button, card, field, PHONE, shown } from "./support.js";

const { server, visit, onMarket } = await startFixture({ admin: true });

test("a thin market says so, and anyone can fund it", () =>
  onMarket(
    probit,
    PHONE,
    async (page, market, account) => {
      // 1 - 0.5 · exp(-10 / 5)
      await shown(page.locator(".page-head"), "10 credits move a price from 50% to 93%");
      await page.getByRole("link", { name: "fund it" }).click();
      const liquidity = card(page, "Liquidity");
      await shown(liquidity, "That is too far");
      await field(liquidity, "Put up").fill("5000");
      await button(liquidity, "Add liquidity").click();
      await shown(liquidity, "The deposit is 5,000 credits, and you have 1,000.");
      await field(liquidity, "Put up").fill("400");
      await shown(liquidity.locator("dl"), "400");
      await shown(liquidity, /After this, 10 credits move a price from 50% to [56]\d%/);
      await assertAccessible(page);
      await button(liquidity, "Add liquidity").click();
      await shown(liquidity, "2 funders have put up");
      assert.equal(await page.getByRole("link", { name: "fund it" }).count(), 0);
      assert.equal(await card(page, "The house").count(), 0);
      assertNear(await account.balance(), 600, 1e-4);
    },
    { liquidity: 5 },
  ));

test("a deposit whose quote was lost is quoted again, and a refusal goes with its figure", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await page.goto(`${market.page}/manage`);
    const liquidity = card(page, "Liquidity");
    await page.route("**/liquidity", (route) => route.abort());
    await field(liquidity, "Put up").fill("5000");
    await shown(liquidity, "could not be reached");
    await page.unroute("**/liquidity");
    await button(liquidity, "Add liquidity").click();
    await shown(liquidity.locator("dl"), "5,000");
    assert.equal(await account.balance(), 1000);

    await button(liquidity, "Add liquidity").click();
    const refusal = liquidity.getByText("The deposit is 5,000 credits");
    await refusal.waitFor();
    await field(liquidity, "Put up").fill("50");
    await refusal.waitFor({ state: "detached" });
  }));

test("a creator asks the house, and an admin backs the market in one click", async () => {
  const [market, admin] = await Promise.all([openMarket(server, probit), server.signUp()]);
  await server.admin.patch(`/v1/accounts/${admin.id}`, { admin: true });
  await visit({ account: market.creator }, async (page) => {
    await page.goto(`${market.page}/manage`);
    await button(page, "Ask the house to back it").click();
    await shown(card(page, "The house"), "You have asked.");

    await visit({ account: admin }, async (adminsPage) => {
      await adminsPage.goto("/notifications");
      await adminsPage.getByRole("link", { name: /asks the house to back it/ }).click();
      await shown(card(adminsPage, "The house"), `${market.creator.name} has asked for this.`);
      await button(adminsPage, "Back it from the house").click();
      await shown(adminsPage, "The house backs this market.");
    });

    await shown(card(page, "Liquidity"), "with the house’s help");
    await page.goto("/notifications");
    await shown(page, /The house added [\d,.]+ credits of liquidity/);
  });
  assert.equal((await market.read()).liquidity, market.liquidity + 100);
  assert.equal(await admin.balance(), 1000);
});
