// Keeps a market's mirrored yes/no questions near their prices on Manifold.
// Usage: LAVEX_KEY=... node follow-manifold.js SERVER_URL MARKET_ID
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import WebSocket from "ws";

const [server, marketId] = process.argv.slice(2);
const tolerance = 0.02;
const budgetPerBet = 25;
// Others can push a price away again and again, so the bot has a limit on all that it stakes.
let budgetLeft = Number(process.env.BUDGET ?? 200);
const pollMs = Number(process.env.POLL_MS ?? 30_000);

async function call(path, body) {
  const response = await fetch(`${server}/v1/markets/${marketId}${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Key ${process.env.LAVEX_KEY}`, "Idempotency-Key": randomUUID() },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

async function trade() {
  const [market, sources] = await Promise.all([call(""), call("/sources")]);
  const theirs = new Map(
    sources.items.map(({ questionId, probability }) => [questionId, probability]),
  );
  const indicators = market.indicators
    .filter(
      ({ status, questionId, probability }) =>
        status === "open" && Math.abs(theirs.get(questionId) - probability) > tolerance,
    )
    .map(({ questionId }) => ({ questionId, probability: theirs.get(questionId) }));
  if (indicators.length === 0) return;
  const budget = Number(Math.min(budgetPerBet, budgetLeft).toFixed(6));
  const { stake } = await call("/bets", {
    move: { kind: "state", indicators },
    budget,
    expectedVersion: market.version,
  });
  budgetLeft -= stake;
  console.log(`Staked ${stake} on ${indicators.length} of its questions`);
}

// Each change of the market wakes the bot, its own bets included.
let changed = true;
function watch() {
  const socket = new WebSocket(`${server.replace(/^http/, "ws")}/v1/stream`);
  socket.on("open", () =>
    socket.send(
      JSON.stringify({ type: "subscribe", channel: "state", marketId, detail: "latent" }),
    ),
  );
  socket.on("message", () => (changed = true));
  socket.on("error", (error) => console.error(error.message));
  socket.on("close", () => setTimeout(watch, 1000));
}
watch();
setInterval(() => (changed = true), pollMs);

while (budgetLeft >= 0.01) {
  await sleep(100);
  if (!changed) continue;
  changed = false;
  await trade().catch((error) => console.error(error.message));
}
console.log("The budget is spent");
process.exit();
