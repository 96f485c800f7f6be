// The map of a market with several latents.
import assert from "node:assert/strict";
import test from "node:test";

import { factors, openMarket, probit } from "./families.js";
import { startFixture, placeBet } from "./fixture.js";
import { button, card, dragByMouse, field, shown, slider } from "./support.js";

const { server, visit } = await startFixture();

test("the ellipse is dragged, stretched and tilted in one bet", async () => {
  const [market, account] = await Promise.all([openMarket(server, factors), server.signUp()]);
  await visit({ account }, async (page) => {
    await page.goto(market.page);
    await dragByMouse(slider(page, "Where both will end up"), 0, -20);
    await shown(card(page, "Your bet"), "“Cold” will end up closer to “Goes well”");
    await dragByMouse(slider(page, "How unsure you are of Wetness"), -30);
    await dragByMouse(slider(page, "How much they go together"), 70);
    const tilt = Number(
      await slider(page, "How much they go together").getAttribute("aria-valuenow"),
    );
    assert.equal(await page.locator(".arrow").count(), 6);
    await placeBet(page);

    const {
      factors: [wetness, cold],
      correlations,
    } = (await market.read()).latent;
    assert.ok(Math.abs(wetness.mean) < 1e-6 && wetness.sd < 0.9);
    assert.ok(cold.mean > 0.3 && Math.abs(cold.sd - 1) < 1e-6);
    assert.ok(tilt > 0.3 && Math.abs(correlations[0] - tilt) < 1e-6);

    await page.locator(".arrow").last().click();
    await shown(page.locator(".question.open"), "Skating?");
  });
});

test("with three latents a pair is picked, and one is dragged with the others held", async () => {
  const names = ["Wetness", "Cold", "Wind"];
  const indicators = Array.from({ length: 9 }, (_, index) => ({
    title: `Sign ${index}?`,
    probability: 0.5,
    loadings: names.map((_, factor) => (factor === index % 3 ? 0.5 : 0)),
  }));
  const latent = {
    kind: "factors",
    factors: names.map((name) => ({ name })),
    correlations: [0.4, 0, 0],
  };
  const [market, account] = await Promise.all([
    openMarket(server, { terms: { latent, indicators } }),
    server.signUp(),
  ]);
  await visit({ account }, async (page) => {
    await page.goto(market.page);
    await field(page, "Cold × Wind").check();
    await slider(page, "How much they go together").press("ArrowLeft");
    await placeBet(page);
    await field(page, "Wetness").check();
    await dragByMouse(slider(page, "Where it will end up"), 50);
    await page.getByLabel("hold the others still").check();
    await placeBet(page);
  });
  const after = (await market.read()).latent;
  assert.equal(after.correlations[2].toFixed(4), "-0.0500");
  assert.ok(after.factors[0].mean > 0.3 && Math.abs(after.factors[1].mean) < 1e-6);
});

test("two markets are linked on the create page, and one latent is read given the other", async () => {
  const parts = [
    await openMarket(server, probit, {
      title: "Escalation",
      latent: { name: "Escalation" },
      regions: [{ name: "War", from: 0 }],
    }),
    await openMarket(server, probit, { title: "Support", latent: { name: "Support" } }),
  ];
  await visit({ account: await server.signUp() }, async (page) => {
    await page.goto("/create");
    await field(page, "Title").fill("Both at once");
    await field(page, "Two or three scales").check();
    await button(page, "Start from existing markets").click();
    for (const { title } of parts) await field(page.getByRole("dialog"), title).check();
    await button(page, "Link these markets").click();
    await field(page, "“Escalation” and “Support”").selectOption("go together somewhat");
    await button(page, "Open the market").click();
    await page.getByRole("link", { name: "War 50%" }).click();
    // With a correlation of 0.5, E[y | x > 0] = 0.5·√(2/π), and its sd is √(1 − 0.25·2/π).
    await shown(card(page, "If it goes this way"), "“Support” would be 0.40, give or take 0.92");
  });
});
