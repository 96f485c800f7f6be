// Signing in through a provider, and keeping, losing and deleting an account.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Client, password, startServer } from "../support/index.js";
import { startOidcProvider } from "../support/oidc-provider.js";
import { startTlsProxy } from "../support/tls-proxy.js";
import { startFixture } from "./fixture.js";
import { PHONE, assertAccessible, button, card, field, shown, webFlags } from "./support.js";

const provider = await startOidcProvider();
const { server, visit } = await startFixture({
  admin: true,
  env: provider.env,
  flags: ["--guests", "--trusted-proxy", "127.0.0.1", ...provider.flags],
});
const closed = await startServer({
  admin: true,
  env: provider.env,
  flags: ["--members-only", ...provider.flags, ...webFlags],
});
const proxy = await startTlsProxy(server);
provider.register([server, closed, proxy]);
after(() => Promise.all([provider.stop(), proxy.stop(), closed.stop()]));

const openTournament = (organiser) =>
  organiser.post("/v1/tournaments", { title: "Cup", endsAt: Date.now() + 86_400_000 });

async function allow(page, opener, login) {
  await button(page, opener).click();
  await field(page, "Login").fill(login);
  await button(page, "Allow").click();
}

async function signUp(page, name) {
  await field(page, "Name").fill(name);
  await field(page, "Password").fill(password);
  await button(page, "Create account").click();
  await shown(page, `Account of ${name}`);
}

test("a newcomer comes through the provider, back to the page that they left", async () => {
  await server.signUp("ada");
  await visit(PHONE, async (page) => {
    await page.goto("/portfolio/orders");
    await button(page, "Continue with Example ID").click();
    await button(page, "Deny").click();
    await shown(page, "The sign-in was cancelled");
    await allow(page, "Start again", "ada");
    await button(page, "Create account").click();
    await shown(page, /is taken/);
    await assertAccessible(page);
    await field(page, "Name").fill("Ada L");
    await button(page, "Create account").click();
    await shown(page, "Account of Ada L");
    await page.waitForURL("/portfolio/orders");
  });
  await visit({}, async (page) => {
    await page.goto("/account");
    await allow(page, "Continue with Example ID", "ada");
    await shown(page, "You sign in with Example ID.");
    assert.equal(await button(page, "Change password").count(), 0);
  });
});

test("an account with a password connects the provider, and disconnects it", async () =>
  visit({ account: await server.signUp("bob") }, async (page) => {
    await page.goto("/account");
    await allow(page, "Connect Example ID", "b");
    await field(page, "Current password").fill(password);
    await button(page, "Connect to bob").click();
    await shown(page, "You sign in with your password or Example ID.");
    await button(page, "Disconnect Example ID").click();
    await button(page, "Disconnect").click();
    await shown(page, "You sign in with your password.");
  }));

test("a guest keeps the account through the provider, and a second is warned before switching", async () => {
  for (const [warning, action] of [
    ["Others see it beside your bets", "Keep my account"],
    ["this guest account and its credits are lost", "Switch to that account"],
  ]) {
    await visit({}, async (page) => {
      await page.goto("/account");
      await button(page, "Play as a guest").click();
      await allow(page, "Use Example ID instead", "kept");
      await shown(page, warning);
      await button(page, action).click();
      await page.getByRole("heading", { name: "kept" }).waitFor();
    });
  }
});

test("behind a TLS proxy the cookies are Secure, and the provider and the stream work", () =>
  visit({ baseURL: proxy.url, ignoreHTTPSErrors: true }, async (page) => {
    const cookie = async (name) => (await page.context().cookies()).find((c) => c.name === name);
    await page.goto("/sign-in");
    await allow(page, "Continue with Example ID", "tls");
    await field(page, "Name").waitFor();
    assert.equal((await cookie("lavex_oidc")).secure, true);
    const subscribed = page
      .waitForEvent("websocket")
      .then((socket) => socket.waitForEvent("framereceived"));
    await button(page, "Create account").click();
    await subscribed;
    const { secure, httpOnly, sameSite } = await cookie("lavex_session");
    assert.deepEqual([secure, httpOnly, sameSite], [true, true, "Lax"]);
    const [{ id }] = await server.admin.all("/v1/accounts?name=tls");
    await server.admin.post(`/v1/accounts/${id}/grants`, { amount: 234 });
    await shown(page.locator("[data-balance]"), "1,234");

    await page.context().clearCookies();
    await page.goto(`${server.url}/sign-up`);
    await signUp(page, "plain");
    assert.equal((await cookie("lavex_session")).secure, false);
  }));

test("a guest is asked before signing out, keeps the account, renames it and deletes it", () =>
  visit(PHONE, async (page) => {
    await page.goto("/account");
    await button(page, "Play as a guest").click();
    await button(page, "Sign out").click();
    await assertAccessible(page);
    await button(page, "Stay signed in").click();
    await field(page, "Name").fill("Lavex");
    await field(page, "New password").fill(password);
    await button(page, "Keep my account").click();
    await shown(page, /is reserved/);
    await field(page, "Name").fill("grace");
    await button(page, "Keep my account").click();
    await page.getByRole("heading", { name: "grace" }).waitFor();

    await button(page, "Change name").click();
    await field(page, "Name").fill("Admin");
    await button(page, "Save the name").click();
    await shown(page, /is taken/);
    await field(page, "Name").fill("Grace H");
    await button(page, "Save the name").click();
    await shown(page, "Account of Grace H");

    await button(page, "Delete my account").click();
    await field(page, "Current password").fill("a mere guess");
    await button(page, "Delete it for good").click();
    await shown(page, "That is not your password");
    await field(page, "Current password").fill(password);
    await button(page, "Delete it for good").click();
    await shown(page, "Your account is deleted.");
    await button(page, "Sign in").waitFor();
    assert.deepEqual(await server.admin.all("/v1/accounts?name=grace"), []);
  }));

test("a sign-up has no key, and a revoked key's secret leaves the page", () =>
  visit({}, async (page) => {
    await page.goto("/sign-up");
    await signUp(page, "keyless");
    await page.goto("/account");
    await button(page, "Make a key").click();
    const keys = card(page, "API keys");
    await keys.locator("code").waitFor();
    await button(keys, "Revoke Unnamed key").click();
    await keys.locator("code").waitFor({ state: "detached" });
    await keys.getByRole("listitem").waitFor({ state: "detached" });
  }));

test("an open page shows at once that its account is suspended, or signed out", async () => {
  const account = await server.signUp();
  await visit({ account }, async (page) => {
    await page.goto("/account");
    await shown(page, "Made when you signed up");
    const banner = page.getByText("Your account is suspended");
    for (const suspended of [true, false]) {
      await server.admin.patch(`/v1/accounts/${account.id}`, { suspended });
      await banner.waitFor({ state: suspended ? "visible" : "detached" });
    }
    await account.post("/v1/me/sign-out");
    await shown(page, "You are now signed out.");
    await field(page, "Password").waitFor();
  });
});

test("a new invitation link works in the tab that tried the replaced one", async () => {
  const { id, invitation: old } = await openTournament(closed.admin);
  const { invitation } = await closed.admin.post(`/v1/tournaments/${id}/invitation`);
  await visit({ baseURL: closed.url }, async (page) => {
    await page.goto(`/join#${old}`);
    await shown(page, "has been replaced");
    await page.goto(`/join#${invitation}`);
    await allow(page, "Continue with Example ID", "invited");
    await button(page, "Create account").click();
    await button(page, "Join as invited").click();
    await page.waitForURL(`/tournaments/${id}`);
  });
});

test("a link that cannot admit a newcomer says why, and offers no sign-up", async () => {
  const { invitation } = await closed.admin.post("/v1/invitations");
  const body = { name: "member", password, invitation };
  const { apiKey } = await closed.anonymous.post("/v1/accounts", body);
  const members = await openTournament(new Client(closed, { apiKey }));
  const ended = await openTournament(server.admin);
  await server.admin.post(`/v1/tournaments/${ended.id}/end`);
  await visit({}, async (page) => {
    for (const [site, tournament, reason] of [
      [server, ended, "This tournament has ended"],
      [closed, members, "people who already have an account"],
    ]) {
      await page.goto(`${site.url}/join#${tournament.invitation}`);
      await shown(page, reason);
      assert.equal(await page.getByText(/Create account|new here|as a guest/).count(), 0);
    }
    await field(page, "Name").fill("member");
    await field(page, "Password").fill(password);
    await page.keyboard.press("Enter");
    await button(page, "Go to the tournament").waitFor();
  });
});
