// A market on somebody else's site, and a platform as the app shows it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import test, { after } from "node:test";

import { Webhook } from "standardwebhooks";

import { serviceKeyClient } from "../api/harness.js";
import { organise } from "../api/tournament-support.js";
import { eventually } from "../support/index.js";
import { FAMILIES, openMarket, probit } from "./families.js";
import { startFixture } from "./fixture.js";
import { assertAccessible, button, field, PHONE, shown } from "./support.js";

const { server, visit } = await startFixture({ admin: true, grace: 3600 });

// Another site, which shows the HTML in its query and keeps what is posted to it.
const posted = [];
const site = createServer(async (request, response) => {
  if (request.method === "POST") posted.push([await text(request), request.headers]);
  response.setHeader("Content-Type", "text/html; charset=utf-8");
  response.end(new URL(request.url, siteUrl).searchParams.get("html") ?? "");
}).listen(0, "127.0.0.1");
await once(site, "listening");
after(() => site.close());
const siteUrl = `http://127.0.0.1:${site.address().port}`;
const showOnSite = (page, html) => page.goto(`${siteUrl}/?${new URLSearchParams({ html })}`);

test("the code from Share embeds a market that follows bets and answers", async () => {
  const market = await openMarket(server, probit, { title: 'The "winter" <b>' });
  await visit({}, async (page) => {
    await page.goto(market.page);
    await button(page, "Share").click();
    const code = await page.getByText("<iframe").textContent();
    // As where a browser blocks the storage of third parties.
    await page.addInitScript(() => {
      for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, {
          get: () => {
            throw new Error("denied");
          },
        });
    });
    await showOnSite(page, code);
    const embed = page.frameLocator("iframe");
    await shown(embed, 'The "winter" <b>');
    const rain = embed.getByRole("listitem").filter({ hasText: "Rain?" });
    await shown(rain, "40%");
    await market.creator.post(`${market.api}/bets`, {
      move: { kind: "news", index: 0, probability: 0.77 },
    });
    await shown(rain, "77%");
    await market.creator.post(`/v1/questions/${market.indicators[0].questionId}/resolve`, {
      outcome: "NO",
    });
    await shown(rain, "Can still be corrected");
    assert.equal(await embed.locator("button, input, [role=slider]").count(), 0);
  });
});

test("the embed of every kind of market fits a phone", async () => {
  await visit(PHONE, async (page) => {
    for (const family of FAMILIES.slice(2)) {
      await page.goto(`/embed${(await openMarket(server, family)).page}`);
      await shown(page, "Rain?");
      await assertAccessible(page);
    }
  });
});

test("the embed of a lone choice lists its answers, likeliest first", async () => {
  const answers = { kind: "choice", levels: ["Ann", "Bo", "Cy"] };
  const indicators = [{ title: "Who wins?", answers, distribution: [0.2, 0.5, 0.3] }];
  const market = await openMarket(server, { terms: { indicators } });
  await visit({}, async (page) => {
    await page.goto(`/embed${market.page}`);
    await shown(page, "Ann");
    assert.deepEqual(await page.getByRole("listitem").allTextContents(), [
      "Bo50%",
      "Cy30%",
      "Ann20%",
    ]);
  });
});

test("another site reads public markets, and gets nothing from a member's browser", async () => {
  const account = await server.signUp();
  const open = await openMarket(server, probit);
  const { id } = await account.post("/v1/markets", {
    ...probit.terms,
    title: "Secret plans",
    liquidity: 10,
    tournamentId: (await organise(account)).id,
  });
  await visit({ account }, async (page) => {
    await page.goto(`/markets/${id}`);
    await button(page, "Share").click();
    await shown(page, "it cannot be embedded");

    await showOnSite(page, `<iframe src="${server.url}/embed/markets/${id}"></iframe>`);
    await shown(page.frameLocator("iframe"), "There is no public market here.");
    const call = (path, init) =>
      page.evaluate(
        ([url, options]) =>
          fetch(url, options).then(
            ({ status }) => status,
            () => "blocked",
          ),
        [server.url + path, init],
      );
    const quote = {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ move: { kind: "latent", mean: 1, sd: 1 }, dryRun: true }),
    };
    assert.equal(await call(open.api), 200);
    assert.equal(await call(`${open.api}/bets`, quote), 200);
    assert.equal(await call(`/v1/markets/${id}`), 404);
    for (const path of [`/v1/markets/${id}`, "/v1/session"])
      assert.equal(await call(path, { credentials: "include" }), "blocked");

    await showOnSite(page, `<iframe src="${server.url}${open.page}"></iframe>`);
    await eventually(() => page.faults.some((fault) => fault.includes("frame-ancestors")));
    page.faults.length = 0;
  });
});

test("an admin sets a platform's webhook, and its users are named with it", async () => {
  const [account, platform] = [await server.signUp(), await serviceKeyClient(server, "Oddsworks")];
  await server.admin.patch(`/v1/accounts/${account.id}`, { admin: true });
  const user = await platform.post("/v1/accounts", { name: "Grace", grant: false });
  await visit({ account }, async (page) => {
    await page.goto("/admin?name=Oddsworks");
    await button(page, "Webhook").click();
    await field(page, "Address").fill("my receiver");
    await button(page, "Set the webhook").click();
    await shown(page, "a whole https:// or http:// address");
    await field(page, "Address").fill(`${siteUrl}/hook `);
    await button(page, "Set the webhook").click();
    const secret = await page.getByText("whsec_").textContent();
    await platform.post(`/v1/accounts/${user.id}/transfers`, { amount: 12, direction: "toUser" });
    await eventually(() => posted.length > 0);
    assert.equal(new Webhook(secret).verify(...posted[0]).data[1].balance, 12);

    await page.reload();
    await button(page, "Webhook").click();
    await button(page, "Remove it, and drop what is unsent").click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.goto("/admin/log");
    await shown(page, "removed the webhook of Oddsworks");
    await page.goto(`/people/${user.id}`);
    await shown(page, "Grace via Oddsworks");
  });
  await visit({ account: { name: "Oddsworks" } }, async (page) => {
    await page.goto("/portfolio/ledger");
    await shown(page, "To Grace");
  });
});
