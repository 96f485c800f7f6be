// One server and one Chromium for a file of tests.
import { after } from "node:test";

import { startServer } from "../support/index.js";
import { openMarket } from "./families.js";
import { mouse } from "./input-devices.js";
import { asVisitor, button, card, launchBrowser, webFlags } from "./support.js";

export async function startFixture({ flags = [], ...options } = {}) {
  const [server, browser] = await Promise.all([
    startServer({ ...options, flags: [...flags, ...webFlags] }),
    launchBrowser(),
  ]);
  after(() => Promise.all([browser.close(), server.stop()]));
  const visit = (visitor, journey) => asVisitor(browser, server, visitor, journey);
  /** Runs `journey` as a new account, on the page of a new market. */
  const onMarket = async (family, visitor, journey, more) => {
    const [market, account] = await Promise.all([
      openMarket(server, family, more),
      server.signUp(),
    ]);
    await visit({ account, ...visitor }, async (page) => {
      await page.goto(market.page);
      await journey(page, market, account);
    });
  };
  return { server, visit, onMarket };
}

/** "Place bet", once the slip has the quote for its draft. */
export const quotedButton = (page) =>
  button(page, "Place bet").and(page.locator("[data-quoted=true]"));

/** Places the bet on the slip, and returns the stake that the slip showed. */
export async function placeBet(page, input = mouse) {
  const slip = card(page, "Your bet");
  await slip.locator(":is(.lines, .winnings):not(:has(.lagging)) [data-stake]").waitFor();
  const place = quotedButton(page);
  await place.waitFor();
  const stake = Number(await slip.locator("[data-stake]").textContent());
  await input.press(place);
  await slip.waitFor({ state: "detached" });
  return stake;
}

/** Confirms the sale in the open dialog, and returns the cash that it showed. */
export async function confirmSale(page, input = mouse) {
  const dialog = page.getByRole("dialog");
  const confirm = button(dialog, "Confirm sale");
  await confirm.and(page.locator(":enabled")).waitFor();
  const cash = Number(await dialog.locator("[data-cash]").textContent());
  await input.press(confirm);
  await dialog.waitFor({ state: "detached" });
  return cash;
}
