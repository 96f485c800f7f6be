// What other sites can show of a market: link previews, the embed, and reads from their scripts.
import assert from "node:assert/strict";
import { test } from "node:test";

import { onBothDatabases } from "./both-databases.js";
import { bet, buy, openMarket, resolve, settle, startApi } from "./harness.js";
import { organise } from "./tournament-support.js";

const tag = (html, name) =>
  new RegExp(`<meta property="og:${name}" content="([^"]*)"`).exec(html)?.[1];
const origin = { Origin: "https://blog.example" };

await onBothDatabases({}, (server, database) => {
  const { admin, anonymous } = server;
  const send = (method, path, headers) => fetch(server.url + path, { method, headers });
  const forecastOf = async ({ id }) => tag(await anonymous.get(`/markets/${id}`), "description");

  test("a link's preview has the title and the forecast as it now is", async () => {
    const market = await openMarket(admin, { title: '"War" <script>&{0}$&' });
    for (const rest of ["", "?utm_source=chat&%zz", "/comments"]) {
      const html = await anonymous.get(`/markets/${market.id}${rest}`);
      assert.equal(tag(html, "title"), "&#34;War&#34; &#60;script&#62;&#38;{0}$&#38;");
      assert.equal(html.match(/<title>/g).length, 1);
      assert.match(html, /<script type="module" src="\/assets\/app-/);
    }
    assert.equal(
      await forecastOf(market),
      "Holds the capital: 70% · Holds the port: 55% · Retakes the east: 30%",
    );
    // By the market scoring rule, 1 - 0.3 * exp(-5 / 10) is 82%.
    await bet(admin, market, buy(market, 0, "YES", 5));
    assert.match(await forecastOf(market), /^Holds the capital: 82% /);
    await resolve(admin, market.questions[0], "YES");
    assert.match(await forecastOf(market), /^Holds the port: .* The government falls: \d+%$/);
    await settle(admin, market, [undefined, "NO", "NO", "NO"]);
    assert.equal(await forecastOf(market), "Every question has been answered.");
  });

  test("every kind of latent and answer is put into words", async () => {
    const day = (number) => Date.UTC(2040, 0, number, 12);
    const loading = 0.5;
    const mixed = await openMarket(admin, {
      latent: { name: "Margin", unit: "points", mean: 2.5, sd: 3 },
      indicators: [
        {
          title: "Who?",
          answers: { kind: "choice", levels: ["Ann", "Bo", "Cy"] },
          distribution: [0.2, 0.5, 0.3],
          loading,
        },
        {
          title: "Turnout",
          answers: { kind: "numeric", min: 0, max: 100, unit: "%" },
          range: { low: 50, median: 60, high: 70 },
          loading,
        },
        {
          title: "When?",
          answers: { kind: "date", min: day(1), max: day(31) },
          range: { low: day(10), median: day(15), high: day(20) },
          loading,
        },
      ],
    });
    assert.equal(
      await forecastOf(mixed),
      "Margin: about 2.5 points · Who? Bo 50% · Turnout: about 60% · When? 2040-01-15",
    );
    const scenarios = await openMarket(admin, {
      latent: {
        kind: "classes",
        classes: [
          { name: "Dry", weight: 0.25 },
          { name: "Wet", weight: 0.75 },
        ],
      },
      indicators: [
        { title: "Rain?", probabilities: [0.2, 0.6] },
        { title: "Flood?", probabilities: [0.002, 0.004] },
      ],
    });
    assert.equal(
      await forecastOf(scenarios),
      "Most likely: Wet, 75% · Rain? 50% · Flood? under 1%",
    );
  });

  test("a private market's pages are those of one that does not exist, even for a member", async () => {
    const organiser = await server.signUp();
    const { id } = await openMarket(organiser, { tournamentId: (await organise(organiser)).id });
    for (const start of ["/markets", "/embed/markets"]) {
      const missing = await anonymous.get(`${start}/999999`);
      for (const path of [`${start}/${id}`, `${start}/nonsense`])
        for (const reader of [anonymous, organiser]) assert.equal(await reader.get(path), missing);
    }
    assert.equal(await anonymous.get("/markets/999999"), await anonymous.get("/"));
  });

  test("an unlisted market has no preview, and is kept from search engines", async () => {
    const market = await openMarket(admin, { title: "Cheap watches" });
    await admin.post(`${market.path}/unlist`);
    const html = await anonymous.get(`/markets/${market.id}`);
    assert.doesNotMatch(html, /watches/);
    assert.match(html, /<meta name="robots" content="noindex"/);
    await admin.post(`${market.path}/relist`);
    assert.equal(tag(await anonymous.get(`/markets/${market.id}`), "title"), "Cheap watches");
  });

  test("only the embed can be framed", async () => {
    const { id } = await openMarket(admin);
    const policy = async (path) => (await send("GET", path)).headers.get("content-security-policy");
    assert.doesNotMatch(await policy(`/embed/markets/${id}`), /frame-ancestors/);
    for (const path of [
      "/",
      `/markets/${id}`,
      "/markets/0",
      "/account",
      "/embed",
      "/embed/account",
      "/v1/reference",
    ])
      assert.match(await policy(path), /frame-ancestors 'none'/, path);
  });

  test("any origin may read what is public, and nothing that takes credentials", async () => {
    const { path } = await openMarket(admin);
    const allowed = async (...request) => {
      const { headers } = await send(...request);
      assert.equal(headers.get("access-control-allow-credentials"), null);
      return headers.get("access-control-allow-origin");
    };
    const asks = (method) => ({ ...origin, "Access-Control-Request-Method": method });
    for (const read of [
      path,
      "/v1/markets",
      "/v1/markets/999999",
      "/v1/server",
      "/v1/openapi.json",
    ])
      assert.equal(await allowed("GET", read, origin), "*", read);
    const quote = await send("OPTIONS", `${path}/bets`, asks("POST"));
    assert.deepEqual(
      [quote.status, quote.headers.get("access-control-allow-headers")],
      [204, "Content-Type"],
    );

    assert.equal(
      await allowed("GET", path, { ...origin, Authorization: `Key ${admin.apiKey}` }),
      null,
    );
    assert.equal(await allowed("GET", "/v1/me", origin), null);
    for (const write of ["/v1/session", "/v1/accounts", "/v1/markets", `${path}/sell`]) {
      assert.equal(await allowed("OPTIONS", write, asks("POST")), null, write);
      assert.equal(await allowed("POST", write, origin), null, write);
    }
  });

  if (database !== "SQLite") return;
  test("a members-only server gives nothing away", async (t) => {
    const closed = await startApi({ admin: true, flags: ["--members-only"] });
    t.after(() => closed.stop());
    const { id, path } = await openMarket(closed.admin);
    for (const reader of [closed.anonymous, closed.admin])
      assert.equal(await reader.get(`/markets/${id}`), await reader.get("/"));
    await assert.rejects(closed.anonymous.get(path, origin), { status: 401 });
  });
});
