// usage: node tests/browser/screenshots.js FOLDER [PATTERN]
//
// Saves a picture of every page, wide and narrow, light and dark, as NAME-wide-light.png and so on.
import { join } from "node:path";

import { startServer } from "../support/index.js";
import { asVisitor, launchBrowser, PHONE, settled, webFlags, WIDE } from "./support.js";
import { prepareTour, visitStop } from "./tour.js";

const [folder, pattern = ""] = process.argv.slice(2);
const server = await startServer({ grant: 5000, flags: ["--examples", "--guests", ...webFlags] });
const { account, stops } = await prepareTour(server);
const browser = await launchBrowser();
for (const [size, device] of Object.entries({ wide: WIDE, narrow: PHONE })) {
  for (const colorScheme of ["light", "dark"]) {
    await asVisitor(browser, server, { account, colorScheme, ...device }, async (page) => {
      for (const stop of stops) {
        const name = `${stop[0]}-${size}-${colorScheme}`;
        if (!name.match(pattern)) continue;
        await visitStop(page, stop);
        await settled(page);
        await page.waitForLoadState("networkidle");
        // A sheet or a dialog is fixed to the screen, and is seen best on one screenful.
        const fullPage = !(await page
          .locator(size === "wide" ? "dialog" : "dialog, .slip")
          .count());
        if (fullPage) await page.evaluate(() => scrollTo(0, 0));
        await page.screenshot({ path: join(folder, `${name}.png`), fullPage });
      }
    });
  }
}
await browser.close();
await server.stop();
