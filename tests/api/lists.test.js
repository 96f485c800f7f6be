// Lists while others act, the figures that they store, and the quota of text, on both databases.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { startPostgres } from "../support/postgres.js";
import {
  assertNear,
  assertVerified,
  bet,
  buy,
  cashFor,
  crowd,
  drag,
  eventually,
  lavex,
  openMarket,
  resolve,
  sell,
  startApi,
} from "./harness.js";

const postgres = await startPostgres();
const options = { admin: true, grant: 10_000, flags: ["--text-quota", "0.01"] };
const servers = {
  SQLite: await startApi(options),
  PostgreSQL: await startApi({ ...options, db: postgres.url }),
};
after(async () => {
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  await postgres.stop();
});

/** The items of every page, with a call of `between` before each page but the first. */
async function readPages(client, path, between = () => {}) {
  let page = await client.get(path);
  const items = [...page.items];
  while (page.nextCursor) {
    await between();
    page = await client.get(`${path}&cursor=${page.nextCursor}`);
    items.push(...page.items);
  }
  return items;
}
const idsOf = (items) => items.map(({ id }) => id);

for (const [database, server] of Object.entries(servers)) {
  const command = (client, ...words) =>
    lavex([...words, "--server", server.url, "--key", client.apiKey]);

  for (const sort of ["active", "volume"]) {
    test(`${database}: markets by ${sort} keep their order while others bet`, async () => {
      const [creator, trader] = [await server.signUp(), await server.signUp()];
      const markets = [];
      for (let made = 0; made < 9; made++) markets.push(await openMarket(creator));
      for (const place of [4, 1, 7, 2])
        await bet(trader, markets[place], buy(markets[place], 0, "YES", place));
      const path = `/v1/markets?creatorId=${creator.id}&sort=${sort}`;
      const before = idsOf((await trader.get(path)).items);
      if (sort === "volume")
        assert.deepEqual(before, idsOf([7, 4, 2, 1, 8, 6, 5, 3, 0].map((place) => markets[place])));

      const paged = await readPages(trader, `${path}&limit=2`, async () => {
        // One that was shown, one that is still to come, and one that is new.
        for (const id of [before[0], before.at(-2)]) {
          const market = markets.find((one) => one.id === id);
          await bet(trader, market, buy(market, 1, "NO", 3));
          await sell(trader, market, { fraction: 0.5 });
        }
        await openMarket(creator);
      });
      assert.deepEqual(idsOf(paged), before);
    });
  }

  test(`${database}: a cursor of another list is refused`, async () => {
    for (const query of [
      "markets?sort=active&cursor=5",
      "markets?sort=volume&cursor=5_0_99999999",
      "markets?cursor=5_0_1",
      "markets?cursor=5_",
      "leaderboard?cursor=5",
    ]) {
      await assert.rejects(server.anonymous.get(`/v1/${query}`), { field: "cursor" }, query);
    }
  });

  test(`${database}: the leaderboard pages through ties, and gives anyone's rank`, async () => {
    const organiser = await server.signUp();
    const cup = await organiser.post("/v1/tournaments", {
      title: "Cup",
      endsAt: Date.now() + 86_400_000,
      private: false,
    });
    const members = await crowd(server, "ranked", 5);
    // Each loses its stake, in a market of its own.
    const stakes = [3, 1, 2, 2, 2];
    for (const [place, member] of members.entries()) {
      await member.post("/v1/memberships", { invitation: cup.invitation });
      const indicators = [{ title: "Rain?", probability: 0.5 }];
      const market = await openMarket(organiser, { tournamentId: cup.id, indicators });
      await bet(member, market, buy(market, 0, "YES", stakes[place]));
      await resolve(organiser, market.questions[0], "NO");
    }
    const path = `/v1/leaderboard?tournamentId=${cup.id}&minResolved=1&limit=2`;
    await eventually(async () => (await organiser.get(path)).rankedCount === 5);
    const placings = await readPages(server.anonymous, path);
    assert.deepEqual(
      placings.map(({ rank, value }) => [rank, Math.round(value)]),
      [
        [1, -1],
        [2, -2],
        [2, -2],
        [2, -2],
        [5, -3],
      ],
    );
    assert.equal(new Set(placings.map(({ account }) => account.id)).size, 5);

    const [last] = members;
    assert.deepEqual((await last.get(path)).placing, placings[4]);
    assert.deepEqual(
      (await server.anonymous.get(`${path}&accountId=${last.id}`)).placing,
      placings[4],
    );
    assert.equal((await organiser.get(path)).placing, undefined);
    await assert.rejects(last.get(`${path}&accountId=99999999`), { code: "notFound" });

    const words = ["leaderboard", "--tournament", cup.id, "--limit", 4];
    const { stdout } = await command(last, ...words);
    assert.match(stdout, /You are at rank 5 of 5\./);
    const rest = await command(last, ...words, "--cursor", /--cursor (\S+)/.exec(stdout)[1]);
    assert.match(rest.stdout, /^\s*5\s+-3\.00/m);
  });

  test(`${database}: a portfolio has a small bet at once, and a large position soon`, async () => {
    const [creator, trader] = [await server.signUp(), await server.signUp()];
    const [small, large] = [await openMarket(creator), await openMarket(creator)];
    const listed = async ({ id }) =>
      (await trader.get("/v1/me/positions")).items.find(({ marketId }) => marketId === id);
    const assertAsExact = async (market) => {
      const [row, exact] = [await listed(market), await trader.get(`${market.path}/position`)];
      for (const [name, value] of Object.entries(exact.prospects))
        assertNear(Number(row.prospects[name]), Number(value), 1e-4, name);
      assert.equal(row.moveCount, exact.moves.length);
    };

    const { shares } = await bet(trader, small, buy(small, 0, "YES", 5));
    await assertAsExact(small);
    const price = (await trader.get(small.path)).indicators[0].probability;
    assertNear((await listed(small)).holdings[0].value, cashFor(shares, price), 1e-4);

    for (let step = 1; step <= 6; step++) await bet(trader, large, drag(step / 10));
    assert.match(
      (await command(trader, "account", "show")).stdout,
      /^\s*\d+(\s+[\d.]+){3}\s+Defence/m,
    );
    await eventually(async () => (await listed(large)).prospects);
    await assertAsExact(large);

    // What was stored before a sale is not shown after it.
    await sell(trader, large, {});
    assert.notEqual((await listed(large)).prospects?.sellable, true);
  });

  test(`${database}: text past an account's quota is refused, and trading goes on`, async () => {
    const writer = await server.signUp();
    const used = async () => (await writer.get("/v1/me")).textBytes;
    const indicators = [{ title: "Rain?", criteria: "é".repeat(2000), probability: 0.5 }];
    const market = await openMarket(writer, { title: "Wet", indicators });
    assert.equal(await used(), 3 + 5 + 4000);
    const question = `/v1/questions/${market.questions[0]}`;
    await writer.patch(question, { title: "Hail?" });
    assert.equal(await used(), 4008 + 4005);

    const comment = (client, length) =>
      client.post(`${market.path}/comments`, { text: "x".repeat(length) });
    const tooMuch = { code: "textQuotaExceeded" };
    await assert.rejects(comment(writer, 1988), { ...tooMuch, message: /has 1987 left/ });
    await comment(writer, 1987);
    for (const [method, path, body] of [
      ["POST", "/v1/markets", { title: "Wet", liquidity: 1, indicators }],
      ["POST", "/v1/questions", { title: "Snow?" }],
      ["POST", "/v1/tournaments", { title: "Cup", endsAt: Date.now() + 86_400_000 }],
      ["POST", `${market.path}/indicators`, { title: "Snow?", probability: 0.5 }],
      ["POST", `${market.path}/proposals`, { title: "Snow?", probability: 0.5 }],
      ["PATCH", market.path, { title: "Dry" }],
      ["PATCH", question, { title: "Snow?" }],
    ]) {
      await assert.rejects(writer.call(method, path, body), tooMuch, path);
    }
    assert.equal(await used(), 10_000);

    for (let times = 0; times < 2; times++) await comment(server.admin, 6000);
    await bet(writer, market, buy(market, 0, "YES", 1));
    await resolve(writer, market.questions[0], "YES");
    await assertVerified(server);
  });
}
