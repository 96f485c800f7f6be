// What holds on every page: accessibility, users' text as text, size, and recovery.
import assert from "node:assert/strict";
import test from "node:test";

import { password } from "../support/index.js";
import { openMarket, probit } from "./families.js";
import { startFixture, placeBet } from "./fixture.js";
import { assertAccessible, button, card, field, PHONE, settled, shown, WIDE } from "./support.js";
import { prepareTour, visitStop } from "./tour.js";

const { server, visit } = await startFixture({ grant: 5000, flags: ["--examples", "--guests"] });
const { account, stops } = await prepareTour(server);

for (const [name, device] of [
  ["wide and light", { ...WIDE, colorScheme: "light" }],
  ["narrow and dark", { ...PHONE, colorScheme: "dark" }],
]) {
  test(`axe-core finds nothing serious on any page, ${name}`, () =>
    visit({ account, ...device }, async (page) => {
      for (const stop of stops) {
        await visitStop(page, stop);
        await assertAccessible(page);
      }
    }));
}

test("HTML in users' text shows as text, under a strict policy", async () => {
  const html = '<img src="/x" onerror="document.title=1"><b id="planted">bold</b>';
  const market = await openMarket(server, probit, {
    title: html,
    description: html,
    latent: { name: html, lowLabel: html },
    regions: [{ name: '<b id="planted">', from: 0 }],
    indicators: probit.terms.indicators.map((question) => ({
      ...question,
      title: html,
      criteria: html,
    })),
  });
  await visit({ account: market.creator, ...PHONE }, async (page) => {
    const tabs = [
      `?question=${market.indicators[0].questionId}`,
      "/if",
      "/insights",
      "/history",
      "/manage",
    ];
    for (const path of ["/", ...tabs.map((tab) => market.page + tab)]) {
      const policy = (await page.goto(path)).headers()["content-security-policy"];
      assert.match(policy, /default-src '(self|none)'/);
      assert.doesNotMatch(policy, /unsafe|\*/);
      await page.getByRole("heading", { name: html }).first().waitFor();
      await settled(page);
      assert.equal(await page.locator("#planted, img").count(), 0);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 390), path);
    }
  });
});

test("the first load of a market page is under 150 kB", async (t) => {
  const market = await openMarket(server, probit);
  await visit({}, async (page) => {
    await page.goto(market.page);
    await settled(page);
    const bytes = await page.evaluate(async () => {
      await document.fonts.ready;
      return performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0);
    });
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes > 50_000 && bytes < 150_000, `${bytes} bytes`);
  });
});

test("a guest plays at one click; signing out and in works, and the theme is kept", () =>
  visit({ colorScheme: "light" }, async (page) => {
    await page.goto("/");
    await button(page, "Play as a guest").click();
    await shown(page.locator("[data-balance]"), "5,000");
    await button(page, "Switch to dark colours").click();
    await page.goto("/account");
    await button(page, "Switch to light colours").waitFor();
    await button(page, "Sign out").click();
    await button(page, "Sign out and lose it").click();
    // Until then, the fields are those for keeping the guest's account.
    await page.getByRole("heading", { name: "Welcome to Lavex" }).waitFor();
    await field(page, "Name").fill(account.name);
    await field(page, "Password").fill("not the password");
    await page.keyboard.press("Enter");
    await shown(page.getByRole("alert"), /password/i);
    await field(page, "Password").fill(password);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: account.name }).waitFor();
    assert.equal(await page.evaluate(() => document.cookie), "");
  }));

test("the leaderboard leads to a profile with the server's figures", () =>
  visit({}, async (page) => {
    await page.goto("/leaderboard");
    await page.getByRole("link", { name: account.name }).click();
    const { profit, skill } = await account.get(`/v1/accounts/${account.id}/profile`);
    await shown(card(page, "Profit"), profit.settled.toFixed(2));
    await shown(card(page, "Skill"), skill.brier.toFixed(3));
  }));

test("a dropped connection recovers by itself, with what was missed", async () => {
  const market = await openMarket(server, probit);
  await visit({ account }, async (page) => {
    await page.goto(market.page);
    await button(page, "Yes: Rain?").click();
    await shown(card(page, "Your bet"), "from 40%");
    await server.stop("SIGKILL");
    await shown(page, "Connection lost");
    await field(page, "Amount").fill("12");
    await shown(card(page, "Your bet"), "could not be reached");
    await server.start();
    await market.creator.post(`${market.api}/indicators`, { title: "Fog?", probability: 0.3 });
    await shown(page, "Fog?");
    await page.getByText("Connection lost").waitFor({ state: "detached" });
    assert.equal(await placeBet(page), 12);
  });
});
