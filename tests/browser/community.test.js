// Comments, notifications, administration and passwords, on a members-only server.
import assert from "node:assert/strict";
import test from "node:test";

import { Client, password } from "../support/index.js";
import { probit } from "./families.js";
import { startFixture, placeBet } from "./fixture.js";
import { assertAccessible, button, card, field, PHONE, shown } from "./support.js";

const { server, visit } = await startFixture({
  admin: true,
  grace: 3600,
  flags: ["--members-only"],
});

async function signUp(name) {
  const { invitation } = await server.admin.post("/v1/invitations");
  return new Client(
    server,
    await server.anonymous.post("/v1/accounts", { name, password, invitation }),
  );
}
const [boss, ann, bob] = [await signUp("boss"), await signUp("ann"), await signUp("bob")];
await server.admin.patch(`/v1/accounts/${boss.id}`, { admin: true });
const openMarket = () =>
  bob.post("/v1/markets", { title: "The winter", liquidity: 50, ...probit.terms });

test("a bet's reasoning is Markdown without HTML, and a reply is notified", async () => {
  const { id } = await openMarket();
  await visit({ account: ann }, async (page) => {
    await page.goto(`/markets/${id}`);
    await button(page, "Yes: Rain?").click();
    await page.getByText("Say why").click();
    await field(page, "Your reasoning").fill(
      '**Clouds** <b id="planted">x</b> [run](javascript:alert(1)) ![pixel](/x.png) [source](/guide)',
    );
    await placeBet(page);
    await page.getByRole("link", { name: "Comments (1)" }).click();
    const comments = card(page, "Comments");
    await shown(comments.locator("strong"), "Clouds");
    await shown(comments, /ann bought [\d.]+ YES on “Rain\?”, moving it from 40%/);
    await shown(comments, '<b id="planted">x</b>');
    assert.equal(await comments.locator("#planted, img, [href^=javascript]").count(), 0);

    await visit({ account: bob, ...PHONE }, async (other) => {
      await other.goto(`/markets/${id}/comments`);
      await button(other, "Reply").click();
      await field(other, "Your reply to ann").fill("They will pass");
      await button(other, "Post reply").click();
      await shown(comments, "They will pass");
      await assertAccessible(other);
    });
    await page.goto("/");
    await page.getByRole("link", { name: "Notifications, unread: 1" }).click();
    await shown(page, "bob replied: They will pass");
    await assertAccessible(page);
    await page.getByRole("link", { name: "Notifications", exact: true }).waitFor();
  });
});

test("an admin grants, suspends, hides, corrects and cancels, and finds it all in the log", async () => {
  const { id, indicators } = await openMarket();
  await bob.post(`/v1/markets/${id}/comments`, { text: "Rude" });
  await bob.post(`/v1/questions/${indicators[0].questionId}/resolve`, { outcome: "YES" });
  await visit({ account: boss }, async (page) => {
    const press = async (...names) => {
      for (const name of names) await button(page, name).click();
    };
    await page.goto("/admin?name=bo");
    const row = page.getByRole("listitem").filter({ hasText: "bob" });
    await button(row, "Grant").click();
    await field(page, "Amount").fill("50");
    await press("Grant them");
    await button(row, "Suspend").click();
    await button(row, "Reinstate").click();
    await button(row, "Suspend").waitFor();
    await assertAccessible(page);

    await page.getByRole("link", { name: "Answers" }).click();
    await press("Correct");
    await page.getByRole("radio", { name: "No", exact: true }).check();
    await press("Confirm the answer", "Make final");
    await shown(page, "No answer is waiting");
    await page.goto(`/markets/${id}/comments`);
    await press("Hide", "Hide this comment");
    await page.getByRole("link", { name: "Manage" }).click();
    await press("Cancel it", "Cancel this market for good");
    await shown(page.locator(".page-head"), "Cancelled");

    await page.goto("/admin/log");
    await assertAccessible(page);
    const lines = await card(page, "Log").locator("li > span:first-child").allTextContents();
    assert.deepEqual(lines.slice(0, 7).reverse(), [
      "boss granted bob 50 credits",
      "boss suspended bob",
      "boss reinstated bob",
      "boss resolved “Rain?”: NO",
      "boss made “Rain?” final: NO",
      "boss hid a comment by bob on “The winter”Rude",
      "boss cancelled “The winter”",
    ]);
  });
});

test("someone is invited, changes their password, signs out everywhere, and is let back in", () =>
  visit({ account: boss }, async (admin) => {
    const makeLink = async (scope, opener, maker) => {
      await button(scope, opener).click();
      await button(admin, maker).click();
      return admin.locator("dialog code").textContent();
    };
    await admin.goto("/admin");
    const invitation = await makeLink(admin, "Invite someone", "Make an invitation link");
    await visit(PHONE, async (page) => {
      await page.goto("/");
      await page.getByRole("heading", { name: "Welcome to Lavex" }).waitFor();
      await page.goto(invitation);
      await field(page, "Name").fill("newcomer");
      await field(page, "Password").fill(password);
      await button(page, "Create account").click();
      await page.getByRole("link", { name: /Account of newcomer/ }).click();
      await button(page, "Change password").click();
      await field(page, "Current password").fill(password);
      await field(page, "New password").fill("soon forgotten");
      await button(page, "Save the password").click();
      await shown(page, "Your password is set");
      await button(page, "Sign out everywhere").click();
      await button(page, "Sign out of every device").click();
      await page.getByRole("heading", { name: "Welcome to Lavex" }).waitFor();

      await admin.goto("/admin?name=new");
      await page.goto(await makeLink(admin, "Reset", "Make a reset link"));
      await field(page, "New password").fill("a fresh start");
      await assertAccessible(page);
      await button(page, "Save and sign in").click();
      await page.getByRole("heading", { name: "newcomer" }).waitFor();
    });
  }));
