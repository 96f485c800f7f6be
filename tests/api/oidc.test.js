// Signing in through a real OpenID Connect provider.
import assert from "node:assert/strict";
import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import { after, before, test } from "node:test";

import { CookieClient, CookieJar } from "../support/cookie-client.js";
import { CLIENT_ID, startOidcProvider } from "../support/oidc-provider.js";
import { onBothDatabases } from "./both-databases.js";
import { Client, assertVerified, lavex, password, sharedApi, startApi } from "./harness.js";

const provider = await startOidcProvider();
after(() => provider.stop());
const withProvider = ({ flags = [], ...options } = {}) => ({
  admin: true,
  env: provider.env,
  flags: [...provider.flags, ...flags],
  ...options,
});
const server = await sharedApi(withProvider());

/** Follows the provider's redirects as `login`, and returns what it sends the browser back with. */
async function authorize(browser, login) {
  const cookies = new CookieJar();
  let url = new URL((await browser.post("/v1/oidc/authorizations")).url);
  while (url.origin === provider.issuer) {
    if (url.pathname.startsWith("/interaction/")) url.searchParams.set("login", login);
    const { headers } = await fetch(url, {
      redirect: "manual",
      headers: { Cookie: cookies.header },
    });
    cookies.keep(headers);
    url = new URL(headers.get("location"), url);
  }
  assert.equal(url.origin + url.pathname, `${browser.server.url}/oidc`);
  return { code: url.searchParams.get("code"), state: url.searchParams.get("state") };
}

const tokenOf = async (browser, login) =>
  browser.post("/v1/oidc/tokens", await authorize(browser, login));

async function enter(server, login, more) {
  const browser = new CookieClient(server);
  const { idToken } = await tokenOf(browser, login);
  return Object.assign(browser, await browser.post("/v1/oidc/session", { idToken, ...more }));
}

async function signedUp(server, name) {
  const browser = new CookieClient(server);
  return Object.assign(browser, await browser.post("/v1/accounts", { name, password }));
}

await onBothDatabases(withProvider({ flags: ["--guests"] }), (server) => {
  before(() => provider.register([server]));

  test("a newcomer chooses a name, and comes back to the same account", async () => {
    await server.signUp("ada");
    const browser = new CookieClient(server);
    const { idToken, ...token } = await tokenOf(browser, "ada");
    assert.deepEqual(token, { hasAccount: false, needsInvitation: false, suggestedName: "ada" });
    const open = (name) => browser.post("/v1/oidc/session", { idToken, name });
    await assert.rejects(open(), { field: "name" });
    await assert.rejects(open("ada"), { code: "nameTaken" });
    // Nothing of a sign-in under way is kept in memory.
    await server.restart();
    const { id, balance, hasPassword, hasOidc } = await open("Ada L");
    assert.deepEqual([balance, hasPassword, hasOidc], [1000, false, true]);
    assert.equal((await browser.get("/v1/me")).id, id);
    await assert.rejects(browser.delete("/v1/me/oidc"), { code: "forbidden" });

    await browser.delete("/v1/session");
    await assert.rejects(open(), { code: "oidcRefused" });
    assert.equal((await enter(server, "ada")).id, id);
    await assert.rejects(browser.post("/v1/session", { name: "Ada L", password: "" }), {
      code: "wrongPassword",
    });
    await server.admin.patch(`/v1/accounts/${id}`, { suspended: true });
    await assert.rejects(enter(server, "ada"), { code: "accountSuspended" });
  });

  test("only its owner connects an account, and a reset disconnects it", async () => {
    const [bob, eve] = [await signedUp(server, "bob"), await signedUp(server, "eve")];
    const connect = async (browser, login, currentPassword = password) =>
      browser.post("/v1/me/oidc", {
        idToken: (await tokenOf(browser, login)).idToken,
        currentPassword,
      });
    await assert.rejects(connect(new CookieClient(server), "b"), { code: "unauthenticated" });
    await assert.rejects(connect(bob, "b", "a mere guess"), { code: "wrongPassword" });
    const reader = new CookieClient(server, await bob.post("/v1/me/keys", { scope: "read" }));
    await assert.rejects(connect(reader, "b"), { code: "forbidden" });
    await connect(bob, "b");
    assert.equal((await enter(server, "b")).id, bob.id);
    await assert.rejects(connect(eve, "b"), { code: "identityTaken" });
    await assert.rejects(connect(bob, "other"), { code: "identityTaken" });

    await eve.delete("/v1/me/oidc");
    assert.equal((await tokenOf(eve, "b")).hasAccount, true);
    await bob.delete("/v1/me/oidc");
    assert.equal((await tokenOf(eve, "b")).hasAccount, false);

    await connect(bob, "b");
    const { token } = await server.admin.post(`/v1/accounts/${bob.id}/password-resets`);
    await server.anonymous.post("/v1/password-resets", { token, password });
    assert.equal((await tokenOf(eve, "b")).hasAccount, false);
  });

  test("a guest stays through the provider, and deleting frees the identity", async () => {
    const guest = new CookieClient(server);
    const { id } = await guest.post("/v1/guests");
    const bot = new CookieClient(server, await guest.post("/v1/me/keys"));
    await assert.rejects(bot.post("/v1/me/oidc", { idToken: (await tokenOf(bot, "g")).idToken }), {
      code: "forbidden",
    });
    const { idToken } = await tokenOf(guest, "g");
    const kept = await guest.post("/v1/me/oidc", { idToken, name: "Grace" });
    assert.deepEqual([kept.id, kept.name, kept.guest], [id, "Grace", false]);
    assert.equal((await enter(server, "g")).id, id);

    await guest.post("/v1/me/delete");
    assert.notEqual((await enter(server, "g", { name: "Grace" })).id, id);
    await assertVerified(server);
  });

  test("two first sign-ins at once open one account", async () => {
    const browsers = [new CookieClient(server), new CookieClient(server)];
    const tokens = await Promise.all(browsers.map((browser) => tokenOf(browser, "twin")));
    await Promise.allSettled(
      browsers.map((browser, i) =>
        browser.post("/v1/oidc/session", { idToken: tokens[i].idToken, name: `twin${i}` }),
      ),
    );
    assert.equal((await server.admin.all("/v1/accounts?name=twin")).length, 1);
  });
});

test("a code and a token work only in the browser that began, and a code only once", async () => {
  provider.register([server]);
  const [mine, other] = [new CookieClient(server), new CookieClient(server)];
  const refused = { code: "oidcRefused" };
  const returned = await authorize(mine, "carol");
  await assert.rejects(other.post("/v1/oidc/tokens", returned), refused);
  const { state } = await authorize(other, "mallory");
  await assert.rejects(other.post("/v1/oidc/tokens", returned), refused);
  await assert.rejects(other.post("/v1/oidc/tokens", { ...returned, state }), refused);

  const again = await authorize(mine, "carol");
  const { idToken } = await mine.post("/v1/oidc/tokens", again);
  await assert.rejects(mine.post("/v1/oidc/tokens", again), refused);
  await assert.rejects(other.post("/v1/oidc/session", { idToken, name: "thief" }), refused);
  const cookie = { Cookie: mine.cookies.header };
  for (const [path, body] of [
    ["authorizations", {}],
    ["tokens", again],
    ["session", { idToken, name: "carol" }],
  ]) {
    await assert.rejects(new Client(server).post(`/v1/oidc/${path}`, body, cookie), {
      code: "crossSite",
    });
  }
});

test("an ID token is refused unless its signature and every claim are right", async () => {
  provider.register([server]);
  const browser = new CookieClient(server);
  const { idToken } = await tokenOf(browser, "dave");
  const claims = JSON.parse(Buffer.from(idToken.split(".")[1], "base64url"));
  const rsa = (key) => (text) => sign("sha256", Buffer.from(text), key);
  const send = (changes, alg = "RS256", signer = rsa(provider.privateKey)) => {
    const text = [{ alg }, { ...claims, ...changes }]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    const token = `${text}.${signer(text).toString("base64url")}`;
    return browser.post("/v1/oidc/session", { idToken: token, name: "dave" });
  };
  const refused = (message) => ({ code: "oidcRefused", message });

  for (const [changes, message] of [
    [{ iss: `${provider.issuer}/other` }, /another issuer/],
    [{ aud: "other" }, /another client/],
    [{ aud: undefined }, /another client/],
    [{ aud: [CLIENT_ID, "other"] }, /another client/],
    [{ azp: "other" }, /another client/],
    [{ nonce: undefined }, /another sign-in/],
    [{ exp: claims.iat - 61 }, /expired/],
    [{ exp: "never" }, /expired/],
    [{ sub: 7 }, /no user/],
  ]) {
    await assert.rejects(send(changes), refused(message));
  }
  const hmac = (text) =>
    createHmac("sha256", provider.env.LAVEX_OIDC_CLIENT_SECRET).update(text).digest();
  for (const [alg, signer] of [
    ["none", () => Buffer.alloc(0)],
    ["HS256", hmac],
    ["ES256", rsa(provider.privateKey)],
    ["RS256", rsa(generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey)],
  ]) {
    await assert.rejects(send({}, alg, signer), refused(/not signed/));
  }
  for (const text of ["", "..", "e30.e30.e30", "W10.W10.W10", "é.%.x", idToken.slice(0, -9)]) {
    await assert.rejects(
      browser.post("/v1/oidc/session", { idToken: text }),
      refused(/not signed/),
    );
  }
  assert.equal((await send({ aud: [CLIENT_ID, "other"], azp: CLIENT_ID })).name, "dave");
});

test("an email address is not offered as a name", async () => {
  provider.register([server]);
  assert.equal((await tokenOf(new CookieClient(server), "a@example.org")).suggestedName, "");
});

test("the provider's new keys are taken up at once", async () => {
  provider.register([server]);
  const { id } = await enter(server, "rota", { name: "rota" });
  for (const algorithm of ["ES256", "PS256"]) {
    provider.register([server], { algorithm });
    assert.equal((await enter(server, "rota")).id, id);
  }
});

test("a closed server wants an invitation, unless it admits all the provider's users", async (t) => {
  const closed = await startApi(withProvider({ flags: ["--members-only"] }));
  const trusting = await startApi(withProvider({ flags: ["--members-only", "--oidc-admits-all"] }));
  t.after(() => Promise.all([closed.stop(), trusting.stop()]));
  provider.register([closed, trusting], { authentication: "client_secret_post" });

  assert.equal((await tokenOf(new CookieClient(closed), "a")).needsInvitation, true);
  await assert.rejects(enter(closed, "a", { name: "a" }), { code: "invitationRequired" });
  const { invitation } = await closed.admin.post("/v1/invitations");
  await enter(closed, "a", { name: "a", invitation });
  await assert.rejects(enter(closed, "b", { name: "b", invitation }), {
    code: "invitationRequired",
  });
  await enter(closed, "a");
  await enter(trusting, "b", { name: "b" });
});

test("a provider that is down or refuses the secret is reported, and the log says why", async (t) => {
  const env = { LAVEX_OIDC_CLIENT_SECRET: "mistyped" };
  const misled = await startApi(withProvider({ env }));
  t.after(() => misled.stop());
  provider.register([misled]);
  provider.isDown = true;
  await assert.rejects(enter(misled, "a"), { code: "oidcUnavailable" });
  provider.isDown = false;
  await assert.rejects(enter(misled, "a"), { code: "oidcUnavailable" });
  await misled.stop();
  assert.match(misled.log, /oidcFailed.*openid-configuration[^]*oidcFailed.*401 invalid_client/);
  assert.doesNotMatch(misled.log, /mistyped/);
});

test("flags that cannot work are refused by name", async () => {
  for (const [flags, message] of [
    [["--oidc-issuer", provider.issuer], /--oidc-client-id must be given/],
    [["--oidc-client-id", "x"], /--oidc-issuer must be given/],
    [["--oidc-issuer", "http://id.invalid", "--oidc-client-id", "x"], /must be an https/],
  ]) {
    const { status, stderr } = await lavex(["serve", "--port", 0, "--db", server.db, ...flags]);
    assert.notEqual(status, 0);
    assert.match(stderr, message);
  }
});
