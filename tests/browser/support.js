// Debian's Chromium, and visitors who drive it with real mouse, touch and key events.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import axe from "axe-core";
import { chromium } from "playwright-core";

import { password } from "../support/index.js";

export const WIDE = { viewport: { width: 1280, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** With LAVEX_WEB_DIR set, the server takes the app from that folder, so edits need no relink. */
export const webFlags = process.env.LAVEX_WEB_DIR ? ["--web-dir", process.env.LAVEX_WEB_DIR] : [];

export function launchBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" });
  return chromium.launch({
    executablePath: executablePath.trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/**
 * A page in a browser of its own, signed in as `account` if one is given. `page.faults` collects
 * uncaught errors and breaches of the content security policy.
 */
export async function newVisitor(browser, server, { account, ...device } = {}) {
  const context = await browser.newContext({
    ...WIDE,
    baseURL: server.url,
    reducedMotion: "reduce",
    ...device,
  });
  context.setDefaultTimeout(Number(process.env.LAVEX_WAIT_MS ?? 30_000));
  const faults = [];
  context.on("weberror", (event) => faults.push(event.error().stack));
  context.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });
  if (account) {
    const data = { name: account.name, password };
    await context.request.post("/v1/session", { data, headers: { "X-Lavex-Page": "1" } });
  }
  return Object.assign(await context.newPage(), { faults });
}

/** Runs `journey` with a new visitor, and fails if the page had a fault on the way. */
export async function asVisitor(browser, server, options, journey) {
  const page = await newVisitor(browser, server, options);
  try {
    await journey(page);
    assert.deepEqual(page.faults, []);
  } catch (error) {
    const notices = await page.locator(".notice").allTextContents();
    console.error("On the page:", page.url(), notices, page.faults);
    throw error;
  } finally {
    await page.context().close();
  }
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const slider = (scope, name) => scope.getByRole("slider", { name, exact: true });
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const card = (page, name) => page.getByRole("region", { name });
export const question = (page, number) =>
  page.getByRole("group", { name: `Question ${number}`, exact: true });
export const titleOf = (page, number) =>
  page.getByRole("textbox", { name: `Question ${number}`, exact: true });
export const shown = (scope, text) => scope.getByText(text).first().waitFor();

export async function centreOf(locator) {
  await locator.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function dragByMouse(locator, dx, dy = 0) {
  const { mouse } = locator.page();
  const { x, y } = await centreOf(locator);
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x + dx, y + dy, { steps: 4 });
  await mouse.up();
}

export async function dragByTouch(locator, dx, dy = 0) {
  const page = locator.page();
  const { x, y } = await centreOf(locator);
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x, y });
  for (const part of [0.5, 0.75, 1])
    await touch("touchMove", { x: x + dx * part, y: y + dy * part });
  await touch("touchEnd");
  await session.detach();
}

/** Waits until nothing on the page is still loading. */
export async function settled(page) {
  await page.locator("h1").waitFor();
  await page.waitForFunction(() => !document.querySelector(".placeholder, .lagging"));
}

/** Fails on whatever axe-core finds serious, and on a page that scrolls sideways. */
export async function assertAccessible(page) {
  await settled(page);
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  assert.deepEqual(serious, [], page.url());
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${page.url()} is ${width} pixels wide`);
}
