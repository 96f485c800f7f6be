// Reads and settles the exchange that write-open-positions.js stores. The script and its test both
// go through these, so a release and today's program are asked in the same way.
import { gunzipSync } from "node:zlib";
import { readFileSync } from "node:fs";

import { Client, eventually, password, scratchFile, startServer } from "../support/index.js";

/** Serves a copy of a gzipped database. `server.people` has a client for each of `names`. */
export async function serveStored(file, names) {
  const db = scratchFile("lavex.db", gunzipSync(readFileSync(file)));
  const server = await startServer({ db, admin: true });
  server.people = {};
  for (const name of names) {
    const page = { "X-Lavex-Page": "1" };
    const session = await server.anonymous.request("POST", "/v1/session", { name, password }, page);
    const Cookie = session.headers.get("set-cookie").split(";")[0];
    const key = { label: "test", scope: "trade" };
    const { apiKey } = await server.anonymous.post("/v1/me/keys", key, { ...page, Cookie });
    server.people[name] = new Client(server, { name, apiKey });
  }
  return server;
}

/** An object with the same keys, and what `read` gives for each value. */
export async function readEach(object, read) {
  const entries = [];
  for (const [key, value] of Object.entries(object)) entries.push([key, await read(value)]);
  return Object.fromEntries(entries);
}

/** What a market or a stateless state believes, from its view in full detail. */
export function beliefIn({ latent, indicators }) {
  const moments = ({ mean, sd }) => ({ mean, sd });
  return {
    ...(latent.mean !== undefined && moments(latent)),
    ...(latent.classes && { weights: latent.classes.map(({ weight }) => weight) }),
    ...(latent.factors && { factors: latent.factors.map(moments) }),
    ...(latent.correlations && { correlations: latent.correlations }),
    prices: indicators.map(({ probability, distribution }) => probability ?? distribution),
  };
}

async function byHolder(server, path, field) {
  const positions = await server.admin.all(`${path}/positions`);
  return Object.fromEntries(positions.map((position) => [position.account.name, position[field]]));
}

const balances = (server) => readEach(server.people, (person) => person.balance());

/** What the server shows now. `paths` are its markets' paths, by name. */
export async function shown(server, paths) {
  const markets = await readEach(paths, async (path) => {
    const market = await server.admin.get(path);
    const orders = await server.admin.all(`${path}/orders`);
    return {
      belief: beliefIn(market),
      liquidity: market.liquidity,
      questions: market.indicators.map(({ status, outcome }) => `${status} ${outcome ?? "-"}`),
      paidIn: await byHolder(server, path, "paidIn"),
      orders: orders.map(({ account, budget, spent }) => ({ owner: account.name, budget, spent })),
    };
  });
  return { balances: await balances(server), markets };
}

/**
 * Gives every question that is not final its answer in `answers`, by title, and returns what
 * everyone has once all is paid. Standing orders are cancelled first, so that nothing trades.
 */
export async function settle(server, paths, answers) {
  const { admin } = server;
  for (const person of Object.values(server.people)) {
    for (const { id, status } of await person.all("/v1/me/orders")) {
      if (status === "open") await person.delete(`/v1/orders/${id}`);
    }
  }
  for (const path of Object.values(paths)) {
    for (const { questionId, title, status } of (await admin.get(path)).indicators) {
      if (status === "final") continue;
      const question = `/v1/questions/${questionId}`;
      const resolved = await admin.post(`${question}/resolve`, { outcome: answers[title] });
      if (resolved.status !== "final") await admin.post(`${question}/finalize`);
    }
  }
  const profits = await readEach(paths, async (path) => {
    const isSettled = async () => (await admin.get(path)).status === "settled";
    await eventually(isSettled, { timeoutMs: 300_000 });
    return byHolder(server, path, "profit");
  });
  return { balances: await balances(server), profits };
}
