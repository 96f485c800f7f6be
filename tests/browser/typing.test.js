// No field acts on text that it could not read whole.
import assert from "node:assert/strict";
import test from "node:test";

import { probit, scenario } from "./families.js";
import { startFixture, placeBet } from "./fixture.js";
import { button, card, field, shown, slider } from "./support.js";

const { server, visit, onMarket } = await startFixture();

/** Presses a button, and checks that the page sends nothing and points at the field instead. */
async function assertStopped(pressed, input) {
  const page = pressed.page();
  const writes = [];
  const listen = (request) => {
    const computes = request.postData()?.includes("dryRun") || /previews$/.test(request.url());
    if (request.method() === "POST" && !computes) writes.push(request.url());
  };
  page.on("request", listen);
  await pressed.click();
  await input.and(page.locator(":focus:invalid")).waitFor();
  page.off("request", listen);
  assert.deepEqual(writes, []);
}

test("a cap that cannot be read stops the bet, and one that can is kept to", () =>
  onMarket(probit, {}, async (page, market, account) => {
    await slider(page, probit.handle).press("End");
    const cap = field(page, "Stake at most");
    for (const text of ["10 creds", "$10", "10%", "1 0", "0x10", "1,0,0", "1.000,5"]) {
      await cap.fill(text);
      await assertStopped(button(page, "Place bet"), cap);
      assert.equal(await cap.inputValue(), text);
    }
    await shown(card(page, "Your bet"), "Type just the number");
    assert.equal(await account.balance(), 1000);
    await button(page, "10").click();
    assert.equal(await cap.inputValue(), "10");
    await cap.fill(" 7,5 credits ");
    assert.equal(await placeBet(page), 7.5);
  }));

test("a field takes its own unit, and keeps other text on show", () =>
  onMarket(scenario, {}, async (page) => {
    await button(page, "Propose a scenario").click();
    await field(page, "Its chance").fill("10%");
    await shown(card(page, "Your bet"), "You give it 10%");
    await field(page, "Its chance").fill("10%ish");
    await field(page, "Its chance").blur();
    assert.equal(await field(page, "Its chance").inputValue(), "10%ish");
    await shown(page, "Type just the number");
  }));

test("no market opens on half of a number, or on half of a date", async () => {
  const account = await server.signUp();
  await visit({ account }, async (page) => {
    await page.goto("/create");
    await field(page, "Title").fill("Typed with care");
    for (const number of [1, 2, 3])
      await page.getByRole("textbox", { name: `Question ${number}` }).fill(`Will ${number} be?`);
    const first = page.getByRole("group", { name: "Question 1" });
    await field(first, "Its answer is").selectOption("A number");
    await field(first, "9 in 10 above").fill("1");
    const [guess, open] = [field(first, "Best guess"), button(page, "Open the market")];
    await guess.fill("");
    await guess.pressSequentially("25.5M");
    await assertStopped(open, guess);
    await guess.fill("");
    await assertStopped(open, guess);
    await guess.fill("40");

    const fold = first.getByText("Criteria and closing time");
    const closes = field(first, "Betting closes");
    await fold.click();
    await closes.pressSequentially("0102");
    await fold.click();
    await assertStopped(open, closes);
    await closes.fill("0035-01-02T12:00");
    await assertStopped(open, closes);
    await closes.fill("2045-01-02T12:00");

    await field(page, "Put up").fill("100 credits");
    await open.click();
    await page.waitForURL(/markets\/\d+/);
    assert.ok(Math.abs((await account.balance()) - 900) < 0.01);
  });
});

test("an order takes no end date that is half typed", () =>
  onMarket(probit, {}, async (page) => {
    await button(page, "New order").click();
    await page.getByLabel("This mark").fill("-1");
    await field(page, "Until (optional)").pressSequentially("0102");
    await assertStopped(button(page, "Place the order"), field(page, "Until (optional)"));
  }));
