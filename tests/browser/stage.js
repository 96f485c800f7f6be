// One server and one Chromium for a file of tests.
import { after } from "node:test";

import { startServer } from "../support/index.js";
import { mouse } from "./hands.js";
import { asVisitor, button, card, launchBrowser, webFlags } from "./support.js";

export async function openStage({ flags = [], ...options } = {}) {
  const [server, browser] = await Promise.all([
    startServer({ ...options, flags: [...flags, ...webFlags] }),
    launchBrowser(),
  ]);
  after(() => Promise.all([browser.close(), server.stop()]));
  return { server, visit: (visitor, journey) => asVisitor(browser, server, visitor, journey) };
}

/** Places the bet on the slip, and returns the stake that the slip showed. */
export async function placeBet(page, hand = mouse) {
  const slip = card(page, "Your bet");
  const place = button(slip, "Place bet");
  await slip.locator(".lines:not(:has(.lagging))").waitFor();
  await place.and(page.locator("[aria-disabled=false]")).waitFor();
  const stake = Number(await slip.locator("[data-stake]").textContent());
  await hand.press(place);
  await slip.waitFor({ state: "detached" });
  return stake;
}
