// Answers and edits, as a creator gives them and as a trader learns of them.
import assert from "node:assert/strict";
import test from "node:test";

import { startFixture } from "./fixture.js";
import { assertAccessible, button, card, field, PHONE, shown } from "./support.js";

const { server, visit } = await startFixture({ admin: true, grace: 3600 });
const [creator, trader] = [await server.signUp("creator"), await server.signUp("trader")];
const open = (indicator) =>
  creator.post("/v1/markets", { title: "One question", liquidity: 20, indicators: [indicator] });

test("a trader sees what was said at the time, and the creator that an admin's answer stands", async () => {
  const { id, indicators } = await open({ title: "A?", probability: 0.5 });
  const [{ questionId }] = indicators;
  const path = `/v1/questions/${questionId}`;
  await trader.post(`/v1/markets/${id}/bets`, {
    move: { kind: "price", questionId, probability: 0.8 },
  });
  await creator.patch(path, { title: "NOT A?" });
  await creator.post(`${path}/resolve`, { outcome: "NA" });
  await creator.post(`${path}/withdraw`);
  await creator.post(`${path}/resolve`, { outcome: "NO" });
  await server.admin.post(`${path}/resolve`, { outcome: "YES" });

  await visit({ account: trader, ...PHONE }, async (page) => {
    await page.goto("/notifications");
    await shown(page, "“NOT A?” was resolved: NO.");
    await shown(page, "The answer to “NOT A?” was corrected from NO to YES. If that is wrong");
    await shown(page, "The answer N/A to “NOT A?” was withdrawn.");
    assert.equal(await page.getByText("If that is wrong").count(), 1);
    await page.getByRole("link", { name: "“A?” was reworded to “NOT A?”" }).click();
    await shown(card(page, "Recent bets"), "moved “A?” (since reworded) from 50% to 80%");
    await card(page, "Reworded questions").getByRole("link").click();
    await card(page, "It has been reworded").getByText("A?", { exact: true }).waitFor();
    await assertAccessible(page);
  });
  await visit({ account: creator }, async (page) => {
    await page.goto("/notifications");
    await page
      .getByRole("link", {
        name: "An admin corrected the answer to your question “NOT A?” from NO to YES",
      })
      .click();
    await shown(page, "only an admin can change it");
    assert.equal(await page.getByRole("button", { name: /Correct|Withdraw|Edit/ }).count(), 0);
  });
});

test("a date is resolved as not by the end of its range", async () => {
  const day = (date) => Date.UTC(2031, 6, date);
  const { indicators } = await open({
    title: "When?",
    answers: { kind: "date", min: day(1), max: day(11) },
    range: { median: day(5), low: day(2), high: day(8) },
  });
  const [{ questionId }] = indicators;
  await visit({ account: creator }, async (page) => {
    await page.goto(`/questions/${questionId}`);
    await button(page, "Resolve").click();
    await field(page, "What happened").selectOption({ index: 2 });
    await button(page, "Confirm the answer").click();
    await shown(page.locator(".badge"), /Not by .*11.* 2031/);
  });
  assert.equal((await creator.get(`/v1/questions/${questionId}`)).outcome, "ABOVE");
});

test("a creator corrects an answer once, and is told that a second time takes an admin", async () => {
  const [{ questionId }] = (await open({ title: "B?", probability: 0.5 })).indicators;
  await creator.post(`/v1/questions/${questionId}/resolve`, { outcome: "YES" });
  await visit({ account: creator }, async (page) => {
    await page.goto(`/questions/${questionId}`);
    await button(page, "Correct").click();
    await field(page, "Cancel it (N/A)").check();
    await shown(page.getByRole("dialog"), "Only an admin can change it again.");
    await button(page, "Confirm the answer").click();
    await shown(page, "It has been corrected once");
    await shown(page, "Shares will be paid at last week’s average price");
    assert.equal(await page.getByRole("button", { name: /Correct|Withdraw/ }).count(), 0);
  });
});

test("a bet far against an answer that is not final shows its surcharge", async () => {
  const { id, indicators } = await creator.post("/v1/markets", {
    title: "Closely linked",
    liquidity: 20,
    indicators: Object.entries({ "C?": 0.05, "D?": 0.5, "E?": 0.5 }).map(
      ([title, probability]) => ({ title, probability, loading: 0.9 }),
    ),
  });
  await creator.post(`/v1/questions/${indicators[0].questionId}/resolve`, { outcome: "YES" });
  const move = { kind: "buy", index: 1, answer: "NO", amount: 100 };
  const { surcharge } = await trader.post(`/v1/markets/${id}/bets`, { move, dryRun: true });
  await visit({ account: trader }, async (page) => {
    await page.goto(`/markets/${id}`);
    await button(page, "No: D?").click();
    await button(page, "100").click();
    await shown(card(page, "Your bet"), `${surcharge.toFixed(2)} of the cost is a surcharge`);
  });
});
