import { startServer } from "../support/index.js";

/** Starts a server that stops with the test. */
export async function serverFor(t, options) {
  const server = await startServer(options);
  t.after(() => server.stop("SIGKILL"));
  return server;
}

/** Opens a market, and returns its path. */
export async function openMarket(trader) {
  const indicators = ["A", "B", "C"].map((title) => ({ title, probability: 0.5, loading: 0.6 }));
  const { id } = await trader.post("/v1/markets", { title: "Kept", liquidity: 1, indicators });
  return `/v1/markets/${id}`;
}

export const dragTo = (mean) => ({ move: { kind: "latent", mean, sd: 1 } });

export async function placeBets(trader, market, count) {
  for (let i = 1; i <= count; i += 1) await trader.post(`${market}/bets`, dragTo(Math.sin(i)));
}

export const health = async (server) => (await server.anonymous.request("GET", "/healthz")).status;
