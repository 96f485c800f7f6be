// A small tournament in each mode, from its invitation to its final standings.
import assert from "node:assert/strict";
import test from "node:test";

import { password } from "../support/index.js";
import { startFixture, placeBet, quotedButton } from "./fixture.js";
import { assertAccessible, button, card, field, PHONE, shown } from "./support.js";

const { server, visit } = await startFixture();
const link = (scope, name) => scope.getByRole("link", { name, exact: true });

const MODES = [
  {
    choice: "With a bankroll",
    allowance: /^Each member/,
    before: "You have 60 credits",
    after: "You have 35 credits",
  },
  {
    choice: "For points",
    allowance: /^The most that/,
    before: "lose at most 60",
    after: "lose at most 60",
  },
];

async function organise(page, mode, title) {
  await page.goto("/tournaments");
  await link(page, "Organise a tournament").click();
  await field(page, "Name").fill(title);
  await page.getByRole("radio", { name: mode.choice }).check();
  await page.getByLabel(mode.allowance).fill("60");
  await assertAccessible(page);
  await button(page, "Open the tournament").click();
  const invitation = await card(page, "Invite people").locator("code").textContent();
  await assertAccessible(page);
  const home = page.url();

  await link(page, "Add a market").click();
  await page.getByRole("heading", { name: `Add a market to ${title}` }).waitFor();
  await field(page, "Title").fill("The launch");
  for (const number of [1, 2, 3]) {
    await page
      .getByRole("textbox", { name: `Question ${number}`, exact: true })
      .fill(`Step ${number}?`);
  }
  await button(page, "Open the market").click();
  await shown(page.locator("[data-standing]"), mode.before);
  return { invitation, home, market: page.url() };
}

async function joinAndBet(page, mode, { invitation, market }, name, side) {
  await page.goto(market);
  await shown(page, "There is no market");
  await page.goto(invitation);
  await field(page, "Name").fill(name);
  await field(page, "Password").fill(password);
  await assertAccessible(page);
  await button(page, "Create account").click();
  await button(page, `Join as ${name}`).click();
  await link(page, "The launch").click();
  await shown(page.locator("[data-standing]"), mode.before);
  await button(page, `${side}: Step 1?`).click();
  await field(page, "Amount").fill("25");
  assert.equal(await placeBet(page), 25);
  await shown(page.locator("[data-standing]"), mode.after);

  await button(page, `${side}: Step 2?`).click();
  await field(page, "Amount").fill("59");
  if (mode.choice === "For points") {
    await shown(card(page, "Your bet").locator("[data-stake]"), "59");
    await quotedButton(page).click();
    await shown(card(page, "Your bet"), "the cap is 60");
  } else {
    await shown(card(page, "Your bet"), "more than your 35 credits");
  }
  assert.equal(await page.locator("[data-balance]").textContent(), "1,000");
}

async function resolveAndEnd(page, { home, market }) {
  await page.goto(`${home}/settings`);
  await button(page, "End now").click();
  await button(page, "End the tournament").click();
  await shown(page, "Waiting for answers");
  await page.goto(`${market}/manage`);
  for (const number of [1, 2, 3]) {
    await button(
      page.getByRole("listitem").filter({ hasText: `Step ${number}?` }),
      "Resolve",
    ).click();
    await page.getByRole("radio", { name: "Yes" }).check();
    await button(page, "Confirm the answer").click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
  }
  await shown(page, "Settled");
}

for (const [number, mode] of MODES.entries()) {
  test(`a private tournament ${mode.choice.toLowerCase()}`, async () => {
    const account = await server.signUp();
    const [hopeful, gloomy] = [`hopeful${number}`, `gloomy${number}`];
    await visit({ account }, async (organiser) => {
      const cup = await organise(organiser, mode, `Cup ${number}`);
      await visit({}, (page) => joinAndBet(page, mode, cup, gloomy, "No"));
      await visit(PHONE, async (page) => {
        await joinAndBet(page, mode, cup, hopeful, "Yes");
        await resolveAndEnd(organiser, cup);

        await page.goto(`${cup.home}/standings`);
        const rows = card(page, "Final standings").locator("tbody tr");
        await rows.nth(1).waitFor();
        const id = cup.home.split("/").at(-1);
        const { items } = await account.get(`/v1/leaderboard?tournamentId=${id}`);
        assert.ok(items[0].value > 0 && items[1].value < 0);
        const shownValues = await rows.locator(".number b").allTextContents();
        for (const [place, text] of shownValues.entries()) {
          assert.ok(Math.abs(Number(text.replace("−", "-")) - items[place].value) <= 0.005, text);
        }
        assert.deepEqual(await rows.getByRole("link").allTextContents(), [hopeful, gloomy]);
        await assertAccessible(page);
        await page.getByRole("radio", { name: "Skill" }).check();
        await page.getByRole("columnheader", { name: "Skill", exact: true }).waitFor();
        assert.equal(await rows.count(), 2);
        await page.getByRole("link", { name: /^Notifications, unread/ }).click();
        await shown(page, mode.choice === "For points" ? /You scored \+/ : "You were paid");
      });
    });
    assert.equal(await account.balance(), 1000);
  });
}
