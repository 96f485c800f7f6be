// The leaderboard's pages, and the portfolio's figures.
import assert from "node:assert/strict";
import test from "node:test";

import { crowd } from "../api/harness.js";
import { eventually } from "../support/index.js";
import { openMarket, probit } from "./families.js";
import { startFixture } from "./fixture.js";
import { assertAccessible, button, shown } from "./support.js";

const { server, visit } = await startFixture({ admin: true });

test("someone below the leaderboard's first page sees their rank, and can page down to it", async () => {
  const market = await openMarket(server, probit, { liquidity: 100 });
  const account = await server.signUp("latecomer");
  const buy = (client, answer, amount) =>
    client.post(`${market.api}/bets`, { move: { kind: "buy", index: 0, answer, amount } });
  await buy(account, "NO", 50);
  for (const other of await crowd(server, "rival", 102)) await buy(other, "YES", 0.1);
  await eventually(async () => (await account.get("/v1/leaderboard")).rankedCount === 103, {
    timeoutMs: 60_000,
  });
  await visit({ account }, async (page) => {
    await page.goto("/leaderboard");
    await shown(page, "You are at rank 103 of 103");
    const row = page.getByRole("row").filter({ hasText: "latecomer" });
    assert.equal(await row.count(), 0);
    await button(page, "Show more").click();
    await row.waitFor();
    await assertAccessible(page);
  });
});

test("the portfolio asks for the figures that its list does not have yet", async () => {
  const [market, account] = await Promise.all([openMarket(server, probit), server.signUp()]);
  await account.post(`${market.api}/bets`, { move: { kind: "latent", mean: 0.5, sd: 1 } });
  const { saleCash } = (await account.get(`${market.api}/position`)).prospects;
  await visit({ account }, async (page) => {
    await page.route("**/v1/me/positions*", async (route) => {
      const json = await (await route.fetch()).json();
      delete json.items[0].prospects;
      await route.fulfill({ json });
    });
    await page.goto("/portfolio");
    await page
      .getByRole("cell", { name: saleCash.toFixed(2), exact: true })
      .last()
      .waitFor();
    await shown(page.getByRole("table"), "expected");
  });
});
