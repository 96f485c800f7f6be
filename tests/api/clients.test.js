// Programs that know the API only from its OpenAPI document and its docs.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";

import { createClient } from "@hey-api/openapi-ts";
import { build } from "esbuild";

import { specification } from "../../schema/openapi.mjs";
import { onBothDatabases } from "./both-databases.js";
import {
  assertNear,
  checkout,
  eventually,
  fourQuestions,
  openMarket,
  scratchFolder,
  serviceKeyClient,
} from "./harness.js";

async function generateClient() {
  const folder = scratchFolder();
  await createClient({
    input: structuredClone(specification),
    output: folder,
    logs: { level: "silent", file: false },
  });
  const contents = 'export * from "./sdk.gen"; export * from "./client.gen";';
  const outfile = join(folder, "bundle.mjs");
  await build({ stdin: { contents, resolveDir: folder }, bundle: true, format: "esm", outfile });
  return import(outfile);
}

const sdk = await generateClient();

test("every operation declares the headers that it takes", () => {
  const headersOf = ({ parameters }) =>
    parameters
      .map(({ $ref }) => specification.components.parameters[$ref?.split("/").at(-1)])
      .filter((parameter) => parameter?.in === "header")
      .map(({ name }) => name);
  const { get, post } = specification.paths["/v1/markets/{id}/bets"];
  assert.deepEqual([get, post].map(headersOf), [
    ["X-Lavex-Account"],
    ["Idempotency-Key", "X-Lavex-Account"],
  ]);
});

await onBothDatabases({}, (server) => {
  test("a generated client signs in with the bare key, acts for a user and repeats safely", async () => {
    const platform = await serviceKeyClient(server);
    sdk.client.setConfig({ baseUrl: server.url, auth: platform.apiKey, throwOnError: true });
    assert.equal((await sdk.getMe()).data.id, platform.id);
    const { data: user } = await sdk.createAccount({ body: { name: "Grace", grant: false } });
    await sdk.transferCredits({ path: { id: user.id }, body: { amount: 20, direction: "toUser" } });
    const { data: market } = await sdk.createMarket({
      body: { title: "Defence", liquidity: 10, indicators: fourQuestions },
    });

    const asUser = { "X-Lavex-Account": user.id };
    const purchase = {
      path: { id: market.id },
      headers: { ...asUser, "Idempotency-Key": "first" },
      body: { move: { kind: "buy", index: 0, answer: "YES", amount: 5 } },
    };
    assert.deepEqual((await sdk.placeBet(purchase)).data, (await sdk.placeBet(purchase)).data);
    assertNear((await sdk.getMe({ headers: asUser })).data.balance, 15, 1e-5);
    await assert.rejects(sdk.listAdminLog(), { code: "forbidden" });
  });

  const runBot = (url, { apiKey }, market, ...rest) =>
    promisify(execFile)(
      "python3",
      ["-I", "-S", join(checkout, "examples/bot/hold_price.py"), url, market.id, ...rest],
      { env: { PATH: process.env.PATH, LAVEX_KEY: apiKey, POLL_SECONDS: "0.05" }, timeout: 60_000 },
    );

  test("the Python bot bets its belief once, though the answer is lost, and ends at the close", async (t) => {
    const [market, owner] = [await openMarket(server.admin), await server.signUp()];
    let bets = 0;
    const link = createServer(async (request, response) => {
      const { method, url, headers } = request;
      const body = (await text(request)) || undefined;
      const passed = {
        Authorization: headers.authorization,
        "Idempotency-Key": headers["idempotency-key"],
      };
      const answer = await server.anonymous.request(method, url, body, passed);
      if (body && ++bets === 1) return response.destroy();
      response.writeHead(answer.status).end(JSON.stringify(answer.body));
    }).listen(0, "127.0.0.1");
    t.after(() => link.close());
    await once(link, "listening");

    const bot = runBot(
      `http://127.0.0.1:${link.address().port}`,
      owner,
      market,
      market.questions[0],
      "0.9",
      "50",
    );
    await Promise.race([bot, eventually(() => bets === 2)]);
    await server.admin.post(`${market.path}/close`);
    // By the market scoring rule, going from 70% to 90% costs 10 ln(0.3 / 0.1).
    assert.equal((await bot).stdout, "Staked 10.99 at 70%\n");
    assertNear(await owner.balance(), 1000 - 10 * Math.log(3), 1e-4);
  });

  test("the Python bot keeps to its budget, and says why it is refused", async () => {
    const [market, owner] = [await openMarket(server.admin), await server.signUp()];
    const [question] = market.questions;
    await runBot(server.url, owner, market, question, "0.1", "2");
    assertNear(await owner.balance(), 998, 0.01);
    await assert.rejects(
      runBot(server.url, { apiKey: "lvk_wrong" }, market, question, "0.1", "2"),
      {
        stderr: "the API key is unknown or revoked\n",
      },
    );
  });
});
