// A bot author's journey: a key from the page, bets over the API, and what the page then shows.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import test from "node:test";

import { binaryMarket, startManifold } from "../api/manifold-mock.js";
import { Client } from "../support/index.js";
import { FAMILIES, openMarket, probit } from "./families.js";
import { INPUTS } from "./input-devices.js";
import { startFixture } from "./fixture.js";
import { button, card, field, shown } from "./support.js";

const manifold = await startManifold();
const { server, visit } = await startFixture({
  flags: ["--manifold-url", manifold.url, "--manifold-poll", 0.05],
});
const news = { move: { kind: "news", index: 0, probability: 0.77 } };

for (const [order, family] of FAMILIES.entries()) {
  const input = INPUTS[(order + 1) % INPUTS.length];
  test(`a key made by ${input.name} trades a ${family.name} market until it is revoked`, async () => {
    const [market, account] = await Promise.all([openMarket(server, family), server.signUp()]);
    await visit({ account, ...input.device }, async (page) => {
      await page.goto("/account");
      await input.type(field(page, "What it is for"), "my bot");
      await field(page, "What it may do").selectOption("Read and trade");
      await input.press(button(page, "Make a key"));
      const bot = new Client(server, { apiKey: await page.locator("code").textContent() });

      await page.goto(market.page);
      await shown(card(page, "Recent bets"), "Nobody has bet yet");
      await bot.post(`${market.api}/bets`, news);
      await shown(page.locator(".price").first(), "77%");
      await card(page, "Your position").waitFor();

      await page.goto("/account");
      await input.press(button(page, "Revoke my bot"));
      await button(page, "Revoke my bot").waitFor({ state: "detached" });
      await assert.rejects(bot.get("/v1/me"), { status: 401 });
    });
  });
}

test("a key is read-only unless trading is chosen", async () => {
  const [market, account] = await Promise.all([openMarket(server, probit), server.signUp()]);
  await visit({ account }, async (page) => {
    await page.goto("/account");
    await button(page, "Make a key").click();
    const reader = new Client(server, { apiKey: await page.locator("code").textContent() });
    assert.equal(await reader.balance(), 1000);
    await assert.rejects(reader.post(`${market.api}/bets`, news), { status: 403 });
  });
});

test("a standing order shows, fills, is exported and is cancelled", async () => {
  const [market, account] = await Promise.all([openMarket(server, probit), server.signUp()]);
  await visit({ account }, async (page) => {
    await page.goto(market.page);
    await button(page, "New order").click();
    await page.getByLabel("This mark").fill("-0.1");
    await button(page, "Place the order").click();
    await shown(card(page, "Orders"), "holds the curve at −0.10 or more");
    await market.creator.post(`${market.api}/bets`, {
      move: { kind: "latent", mean: -0.4, sd: 1 },
    });
    await shown(card(page, "Recent bets"), "to −0.10, give or take 1.00, by a standing order");

    await page.goto("/portfolio");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      field(page, "Download your bets as CSV").click(),
    ]);
    assert.match(await text(await download.createReadStream()), /The winter/);
    await page.getByRole("link", { name: "Orders" }).click();
    await button(page, "Cancel").click();
    await shown(page, "cancelled");
  });
});

test("a Manifold question opens at its price, shows beside ours and resolves with it", async () => {
  const ferry = manifold.add(binaryMarket());
  await visit({ account: await server.signUp() }, async (page) => {
    await page.goto("/create");
    await field(page, "Title").fill("The ferry");
    await button(page, "From Manifold").click();
    await page.getByLabel("Its address").fill(ferry.url);
    await button(page, "Look it up").click();
    await shown(page, "Added 1 question.");
    await button(page, "Open the market").click();
    await shown(page.locator(".price"), "20%");
    const link = page.getByRole("link", { name: "On Manifold: 20%" });
    assert.equal(await link.getAttribute("href"), ferry.url);
    Object.assign(ferry, { isResolved: true, resolution: "CANCEL", resolutionTime: Date.now() });
    await shown(page.locator(".verdict"), "N/A");
  });
});
