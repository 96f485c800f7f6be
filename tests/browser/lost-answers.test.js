// Writes that reach the server, and whose answers never reach the page.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear, eventually, password } from "../support/index.js";
import { openMarket, probit } from "./families.js";
import { cutShort, LOSSES, openLink, reset, throttled, withheld } from "./faulty-link.js";
import { startFixture, placeBet, quotedButton } from "./fixture.js";
import { assertAccessible, button, card, field, shown } from "./support.js";

const { server, visit } = await startFixture({ admin: true, flags: ["--guests"] });
const everyTry = Array(7).fill(reset);
const count = async (client, path) => (await client.get(path)).items.length;
// A capped stake can fall a millionth of a credit short of its cap.
const assertSpent = (spent, expected) => assertNear(spent, expected, 1e-5);

/** The visitor is the market's creator, and `spent()` is what they have paid since it opened. */
async function overLink(journey, { signedIn = true } = {}) {
  const [market, link] = await Promise.all([openMarket(server, probit), openLink(server)]);
  const account = market.creator;
  const opening = await account.balance();
  const spent = async () => opening - (await account.balance());
  try {
    await visit({ account: signedIn && account, baseURL: link.url }, async (page) => {
      await page.goto(market.page);
      await journey({ page, market, account, link, spent });
    });
  } finally {
    link.close();
  }
}

function assertOneKey({ keys }, requests) {
  assert.ok(keys[0]);
  assert.deepEqual(keys, Array(requests).fill(keys[0]));
}

async function pressYes(page) {
  await button(page, "Yes: Rain?").click();
  await quotedButton(page).click();
}

async function placeOrder(page) {
  await button(page, "New order").click();
  await page.getByLabel("This mark").fill("-1");
  await button(page, "Place the order").click();
}

for (const [name, loss] of Object.entries(LOSSES)) {
  test(`a bet is placed once, and said to be, when ${name}`, () =>
    overLink(async ({ page, market, link, spent }) => {
      link.lose(`POST ${market.api}/bets`, loss, throttled, loss);
      await pressYes(page);
      await shown(page, "No answer yet");
      assert.equal(await page.getByText(/Not placed|The market moved/).count(), 0);
      await shown(page, "Bet placed. 20 credits wins");
      assertSpent(await spent(), 20);
      assertOneKey(link, 4);
    }));
}

test("half is sold once", () =>
  overLink(async ({ page, market, link, spent }) => {
    await button(page, "Yes: Rain?").click();
    await placeBet(page);
    const { cash } = await market.creator.post(`${market.api}/sell`, {
      fraction: 0.5,
      dryRun: true,
    });
    link.lose(`POST ${market.api}/sell`, cutShort);
    await button(page, "Sell: Rain?").click();
    await field(page, "Half").check();
    await button(page, "Confirm sale").click();
    await shown(page, "Sold.");
    assertSpent(await spent(), 20 - cash);
    assertOneKey(link, 2);
  }));

test("a holding that is sold while every answer is lost is not said to be unsold", () =>
  overLink(async ({ page, market, link, spent }) => {
    await button(page, "Yes: Rain?").click();
    await placeBet(page);
    link.lose(`POST ${market.api}/sell`, ...everyTry);
    await button(page, "Sell: Rain?").click();
    await button(page, "Confirm sale").click();
    const dialog = page.getByRole("dialog");
    await shown(dialog, "may have gone through");
    assert.equal(await dialog.getByText("The market moved").count(), 0);
    assert.equal(await dialog.getByRole("alert").count(), 0);
    await button(dialog, "Try again").click();
    await shown(page, "Sold. You got 20 credits.");
    assertSpent(await spent(), 0);
    assertOneKey(link, 8);
  }));

test("an order is placed once and cancelled, and the same order can then be placed anew", () =>
  overLink(async ({ page, market, account, link, spent }) => {
    link.lose(`POST ${market.api}/orders`, reset);
    await placeOrder(page);
    await shown(page, "Your order is standing.");
    assertSpent(await spent(), 50);

    const [{ id }] = (await account.get("/v1/me/orders")).items;
    link.lose(`DELETE /v1/orders/${id}`, reset);
    await button(page, "Cancel").click();
    await eventually(() => link.keys.length === 2);
    assertOneKey(link, 2);
    assertSpent(await spent(), 0);

    await placeOrder(page);
    await page.getByRole("dialog").waitFor({ state: "detached" });
    assertSpent(await spent(), 50);
  }));

test("liquidity, a comment and an API key are each added once", () =>
  overLink(async ({ page, market, account, link, spent }) => {
    const { depositDue } = await account.post(`${market.api}/liquidity`, {
      subsidy: 30,
      dryRun: true,
    });
    link.lose(`POST ${market.api}/liquidity`, reset);
    await page.goto(`${market.page}/manage`);
    await field(page, "Put up another").fill("30");
    await button(page, "Add liquidity").click();
    await shown(page, "Liquidity added.");
    assertSpent(await spent(), depositDue);

    link.lose(`POST ${market.api}/comments`, cutShort);
    await page.goto(`${market.page}/comments`);
    await field(page, "Your comment").fill("Only once");
    await button(page, "Post").click();
    await button(page, "Post").and(page.locator(":disabled")).waitFor();
    assert.equal(await count(account, `${market.api}/comments`), 1);
    assertOneKey(link, 2);

    const keys = await count(account, "/v1/me/keys");
    link.lose("POST /v1/me/keys", reset);
    await page.goto("/account");
    await field(page, "What it is for").fill("my bot");
    await button(page, "Make a key").click();
    await page.locator("code").waitFor();
    assert.equal(await count(account, "/v1/me/keys"), keys + 1);
  }));

test("a reload while a market is being opened leads to that market, not to a second", () =>
  overLink(async ({ page, account, link }) => {
    await page.goto("/create");
    await field(page, "Title").fill("Opened once");
    for (const number of [1, 2, 3])
      await page.getByRole("textbox", { name: `Question ${number}` }).fill(`Will ${number} be?`);
    link.lose("POST /v1/markets", withheld);
    await button(page, "Open the market").click();
    await eventually(() => link.keys.length === 1);
    await page.reload();
    await shown(page, "may have gone through");
    await assertAccessible(page);
    await button(page, "Open the market").click();
    await page.waitForURL(/markets\/\d+/);
    assert.equal(await count(account, "/v1/markets?search=Opened%20once"), 1);
    assert.equal(await page.getByText("may have gone through").count(), 0);
  }));

test("after a reload, a bet with new figures is not added to an unconfirmed one", () =>
  overLink(async ({ page, market, link, spent }) => {
    link.lose(`POST ${market.api}/bets`, withheld);
    await pressYes(page);
    await eventually(() => link.keys.length === 1);
    await page.reload();
    await pressYes(page);
    await shown(page, "Your earlier try did go through");
    assertSpent(await spent(), 20);

    await pressYes(page);
    await shown(page, "Bet placed.");
    assertSpent(await spent(), 40);
  }));

test("when every try is lost, the page says that it does not know, and finds out later", () =>
  overLink(async ({ page, market, link, spent }) => {
    link.lose(`POST ${market.api}/bets`, ...everyTry);
    await pressYes(page);
    await shown(card(page, "Your bet"), "may have gone through");
    assert.equal(await page.getByText("Not placed").count(), 0);
    await button(page, "Try again").click();
    await shown(page, "Bet placed. 20 credits wins");
    assertSpent(await spent(), 20);
    assertOneKey(link, 8);
  }));

test("a second press after every try was lost makes no second order", () =>
  overLink(async ({ page, market, link, spent }) => {
    link.lose(`POST ${market.api}/orders`, ...everyTry);
    await placeOrder(page);
    await shown(page.getByRole("dialog"), "may have gone through");
    await field(page, "Bet it back, with up to").fill("60");
    await button(page, "Place the order").click();
    await shown(page.getByRole("dialog"), "Your earlier try did go through");
    assertSpent(await spent(), 50);
  }));

test("a write that never arrived is made by the next press", () =>
  overLink(async ({ page, spent }) => {
    const held = new Promise((resolve) => {
      page.route("**/orders", (route) =>
        route.request().method() === "POST" ? resolve() : route.continue(),
      );
    });
    await placeOrder(page);
    await held;
    await page.reload();
    await page.unrouteAll();
    await shown(page, "may have gone through");
    assertSpent(await spent(), 0);
    await placeOrder(page);
    await shown(page, "Your order is standing.");
    assertSpent(await spent(), 50);
  }));

test("signing up and signing out both end as they would have", () =>
  overLink(
    async ({ page, link }) => {
      await page.goto("/sign-up");
      link.lose("POST /v1/accounts", reset);
      await field(page, "Name").fill("patient");
      await field(page, "Password").fill("a long password");
      await button(page, "Create account").click();
      await shown(page, "Account of patient");

      await page.goto("/account");
      link.lose("DELETE /v1/session", reset);
      await button(page, "Sign out").click();
      await field(page, "Password").waitFor();
      await eventually(() => link.keys.length === 2);
      await page.getByText("No answer yet").waitFor({ state: "detached" });
      assert.equal(await page.getByText("may have gone through").count(), 0);
    },
    { signedIn: false },
  ));

test("a deletion whose answer is lost is reported as done", () =>
  overLink(async ({ page, link }) => {
    await page.goto("/account");
    await button(page, "Delete my account").click();
    await field(page, "Current password").fill(password);
    link.lose("POST /v1/me/delete", reset);
    await button(page, "Delete it for good").click();
    await shown(page, "Your account is deleted.");
  }));

test("one guest is made, and signed in", () =>
  overLink(
    async ({ page, link }) => {
      const before = await count(server.admin, "/v1/accounts");
      await page.goto("/sign-up");
      link.lose("POST /v1/guests", reset);
      await button(page, "Play as a guest").click();
      await shown(page, "Account of Guest");
      assert.equal(await count(server.admin, "/v1/accounts"), before + 1);
      await page.reload();
      await shown(page, "Account of Guest");
    },
    { signedIn: false },
  ));
