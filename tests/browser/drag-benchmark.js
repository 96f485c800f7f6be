// usage: npm run bench:drag [-- QUESTIONS]
//
// Drags the curve of a large market with real mouse events, and compares it with the page at rest.
import { setTimeout as sleep } from "node:timers/promises";

import { startServer } from "../support/index.js";
import { asVisitor, centreOf, launchBrowser, settled, slider, webFlags } from "./support.js";

const QUESTIONS = Number(process.argv[2] ?? 200);
const SPELL_MS = 4000;
const MOVE_EVERY_MS = 8;

// Runs in the page before the app does.
function watchQuotes() {
  const send = window.fetch;
  let inFlight = 0;
  window.quotes = { sent: 0, inFlightMax: 0 };
  window.fetch = async (request) => {
    if (request.method !== "POST" || !request.url.endsWith("/bets")) return send(request);
    window.quotes.sent++;
    window.quotes.inFlightMax = Math.max(window.quotes.inFlightMax, ++inFlight);
    return send(request).finally(() => inFlight--);
  };
}

// Runs in the page. At each frame it notes how far the curve's handle is from the pointer.
async function watchFrames(spellMs) {
  const handle = document.querySelector(".knob.centre");
  const { x: left } = handle.parentElement.getBoundingClientRect();
  const frames = [];
  let [pointerX, lagMax] = [undefined, 0];
  addEventListener("pointermove", (event) => (pointerX = event.clientX));
  window.quotes = { sent: 0, inFlightMax: 0 };
  do {
    frames.push(await new Promise(requestAnimationFrame));
    const handleX = left + parseFloat(handle.style.translate);
    lagMax = Math.max(lagMax, Math.abs((pointerX ?? handleX) - handleX));
  } while (frames.at(-1) - frames[0] < spellMs);
  return {
    rate: (1000 * (frames.length - 1)) / (frames.at(-1) - frames[0]),
    lagMax,
    ...window.quotes,
  };
}

async function whileDragging(page, session) {
  const { x, y } = await centreOf(slider(page, "Where it will end up"));
  await page.mouse.move(x, y);
  await page.mouse.down();
  const watching = page.evaluate(watchFrames, SPELL_MS);
  for (const start = Date.now(); Date.now() - start < SPELL_MS; await sleep(MOVE_EVERY_MS)) {
    const at = x + 120 * Math.sin((Date.now() - start) / 300);
    // Not awaited: a mouse does not wait for the page.
    void session.send("Input.dispatchMouseEvent", {
      type: "mouseMoved",
      button: "left",
      buttons: 1,
      x: at,
      y,
    });
  }
  const result = await watching;
  await page.mouse.up();
  await settled(page);
  await page.getByLabel("Discard this bet").click();
  return result;
}

const server = await startServer({ flags: webFlags });
const creator = await server.signUp();
const { id } = await creator.post("/v1/markets", {
  title: "A large market",
  subsidy: 1000,
  indicators: Array.from({ length: QUESTIONS }, (_, index) => ({
    title: `Question ${index + 1}?`,
    probability: 0.05 + ((index * 37) % 90) / 100,
    loading: index % 5 === 0 ? -0.5 : 0.7,
  })),
});
const browser = await launchBrowser();
await asVisitor(browser, server, { account: creator }, async (page) => {
  await page.addInitScript(watchQuotes);
  await page.goto(`/markets/${id}`);
  await settled(page);
  const session = await page.context().newCDPSession(page);
  const spells = { idle: await page.evaluate(watchFrames, SPELL_MS) };
  spells.dragging = await whileDragging(page, session);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: 100,
    downloadThroughput: -1,
    uploadThroughput: -1,
  });
  spells["dragging, 100 ms away"] = await whileDragging(page, session);
  const rows = Object.entries(spells).map(([name, { rate, lagMax, sent, inFlightMax }]) => [
    name,
    {
      "frames/s": Number(rate.toFixed(1)),
      "÷ idle": Number((rate / spells.idle.rate).toFixed(2)),
      "quotes/s": Math.round((1000 * sent) / SPELL_MS),
      "most in flight": inFlightMax,
      "worst lag (px)": Number(lagMax.toFixed(1)),
    },
  ]);
  console.log(`${QUESTIONS} questions`);
  console.table(Object.fromEntries(rows));
});
await browser.close();
await server.stop();
