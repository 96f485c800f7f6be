import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import {
  Client,
  bet,
  drag,
  inParallel,
  lavexJson,
  openMarket,
  password,
  serviceKeyClient,
  sharedApi,
  startApi,
} from "./harness.js";

const server = await sharedApi({
  admin: true,
  flags: ["--log-requests", "--trusted-proxy", "127.0.0.1"],
});
const { anonymous } = server;
const alice = await server.signUp("alice");
const page = { "X-Lavex-Page": "1" };

async function signIn(name, secret = password, headers = {}) {
  const answer = await anonymous.request(
    "POST",
    "/v1/session",
    { name, password: secret },
    { ...page, ...headers },
  );
  assert.equal(answer.status, 200);
  return answer.headers.get("set-cookie");
}
const cookieOf = (setCookie) => ({ Cookie: `other=1; ${setCookie.split(";")[0]}; last=2` });

test("a session's cookie is out of scripts' reach, and no other site can write with it", async () => {
  const setCookie = await signIn("ALICE");
  assert.match(setCookie, /; HttpOnly; SameSite=Lax$/);
  assert.match(
    await signIn("alice", password, {
      "X-Forwarded-For": "192.0.2.1",
      "X-Forwarded-Proto": "https",
    }),
    /; Secure$/,
  );
  const cookie = cookieOf(setCookie);
  assert.equal((await anonymous.get("/v1/me", cookie)).id, alice.id);
  await assert.rejects(anonymous.post("/v1/me/keys", {}, cookie), { code: "crossSite" });
  await assert.rejects(anonymous.post("/v1/session", { name: "alice", password }), {
    code: "crossSite",
  });
  await assert.rejects(new Client(server, { apiKey: /=(.*?);/.exec(setCookie)[1] }).get("/v1/me"), {
    status: 401,
  });

  await anonymous.delete("/v1/session", { ...cookie, ...page });
  await assert.rejects(anonymous.get("/v1/me", cookie), { status: 401 });
  assert.deepEqual(await anonymous.get("/v1/session", cookie), {});
});

test("a wrong name and a wrong password get the same answer", async () => {
  for (const body of [
    { name: "alice", password: "not the password" },
    { name: "nobody", password },
    { name: "admin", password: "" },
  ]) {
    await assert.rejects(anonymous.post("/v1/session", body, page), { code: "wrongPassword" });
  }
});

test("a sign-up needs a free name and a long enough password", async () => {
  await assert.rejects(server.signUp("Alice"), { code: "nameTaken" });
  await assert.rejects(anonymous.post("/v1/accounts", { name: "bob", password: "short" }), {
    field: "password",
  });
  await assert.rejects(anonymous.post("/v1/accounts", { name: "", password }), { field: "name" });
  await assert.rejects(anonymous.post("/v1/guests", {}, page), { code: "forbidden" });
});

test("a repeated sign-up gives its key only to the same password", async () => {
  const once = { "Idempotency-Key": "1" };
  const first = await anonymous.post("/v1/accounts", { name: "carol", password }, once);
  assert.deepEqual(await anonymous.post("/v1/accounts", { name: "carol", password }, once), first);
  await assert.rejects(
    anonymous.post("/v1/accounts", { name: "carol", password: "a mere guess" }, once),
    { code: "nameTaken" },
  );
  assert.notEqual(
    (await anonymous.post("/v1/accounts", { name: "dave", password }, once)).apiKey,
    first.apiKey,
  );
});

test("a read key quotes but never spends, and a revoked key stops at once", async () => {
  const market = await openMarket(alice);
  const key = await alice.post("/v1/me/keys", { scope: "read", label: "dashboard" });
  const reader = new Client(server, key);
  await bet(reader, market, drag(1), { dryRun: true });
  await assert.rejects(bet(reader, market, drag(1)), { code: "forbidden" });
  assert.ok(key.apiKey.startsWith((await alice.all("/v1/me/keys")).at(-1).hint));
  await alice.delete(`/v1/me/keys/${key.id}`);
  await assert.rejects(reader.get("/v1/me"), { status: 401 });
});

test("a service key acts for its own users alone, and finds things by its own ids", async () => {
  const [platform, rival] = [
    await serviceKeyClient(server),
    await serviceKeyClient(server, "rival"),
  ];
  const user = await platform.post("/v1/accounts", { name: "their user", externalId: "u-1" });
  await assert.rejects(platform.post("/v1/accounts", { name: "another", externalId: "u-1" }), {
    code: "externalIdTaken",
  });
  const indicators = [{ title: "Rain", probability: 0.5, externalId: "q-1" }];
  const market = await openMarket(platform, { externalId: "m-1", indicators });
  const move = { kind: "news", index: 0, probability: 0.6 };
  const actingAs = ({ id }) => ({ "X-Lavex-Account": id });
  const { stake } = await platform.post(`${market.path}/bets`, { move }, actingAs(user));
  assert.equal((await platform.get("/v1/me", actingAs(user))).balance, 1000 - stake);

  for (const [client, account] of [
    [platform, alice],
    [platform, server.admin],
    [rival, user],
    [alice, user],
    [anonymous, user],
  ]) {
    await assert.rejects(client.get("/v1/me", actingAs(account)), { code: "forbidden" });
  }
  await assert.rejects(alice.post("/v1/me/keys", { scope: "service" }), { code: "forbidden" });
  await assert.rejects(server.admin.post(`/v1/accounts/${server.admin.id}/service-keys`), {
    code: "forbidden",
  });
  await assert.rejects(alice.post("/v1/accounts", { name: "x", password, externalId: "u-2" }), {
    field: "externalId",
  });
  for (const [list, id] of [
    ["accounts?externalId=u-1", user.id],
    ["markets?externalId=m-1", market.id],
    ["questions?externalId=q-1", market.questions[0]],
  ]) {
    assert.deepEqual(
      (await platform.all(`/v1/${list}`)).map((item) => item.id),
      [id],
    );
    assert.deepEqual(await rival.all(`/v1/${list}`), []);
  }
});

test("a platform gains no admin's power, and acts for nobody while it is suspended", async () => {
  const platform = await serviceKeyClient(server, "wayward");
  const user = await platform.post("/v1/accounts", { name: "wayward user" });
  const edit = ({ id }, change) => server.admin.patch(`/v1/accounts/${id}`, change);
  for (const account of [platform, user]) {
    await assert.rejects(edit(account, { admin: true }), { code: "forbidden" });
  }
  const ask = () => platform.post("/v1/questions", { title: "Q" }, { "X-Lavex-Account": user.id });
  await edit(platform, { suspended: true });
  await assert.rejects(ask(), { code: "accountSuspended" });
  await edit(platform, { suspended: false });
  assert.equal((await ask()).creatorId, user.id);
});

test("`lavex admin` promotes an account beside a running server", async () => {
  const erin = await server.signUp("erin");
  const appoint = ["admin", "erin", "--db", server.db, "--password-stdin"];
  await assert.rejects(lavexJson(appoint, { input: "a new password\n" }), /--promote/);
  await assert.rejects(erin.post("/v1/invitations"), { code: "forbidden" });
  const made = await lavexJson([...appoint, "--promote"], {
    input: "a new password\n",
  });
  assert.equal(made.id, erin.id);
  await new Client(server, made).post("/v1/invitations");
  await signIn("erin", "a new password");
});

test("no password, key or session is in the log or the database", async () => {
  const session = /=(.*?);/.exec(await signIn("alice"))[1];
  await anonymous.request("POST", "/v1/session", `{"name":"alice","password":"${password}`, page);
  const folder = dirname(server.db);
  const stored = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "latin1"))
    .join();
  assert.ok(stored.includes("$argon2id$"));
  for (const secret of [password, alice.apiKey, session])
    assert.ok(!stored.includes(secret) && !server.log.includes(secret));
  const lines = server.log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.ok(lines.some(({ route, status }) => route === "POST /v1/session" && status === "200"));
});

test("an invitation is good for one sign-up", async (t) => {
  const closed = await startApi({ admin: true, flags: ["--invitations"] });
  t.after(() => closed.stop());
  const signUp = (name, invitation, headers) =>
    closed.anonymous.post("/v1/accounts", { name, password, invitation }, headers);
  const once = { "Idempotency-Key": "k" };
  await assert.rejects(signUp("a"), { code: "invitationRequired" });
  await assert.rejects(signUp("a", closed.admin.apiKey, once), { code: "invitationRequired" });
  const { invitation } = await closed.admin.post("/v1/invitations");
  await assert.rejects(new Client(closed, { apiKey: invitation }).get("/v1/me"), { status: 401 });
  assert.deepEqual(await signUp("a", invitation, once), await signUp("a", invitation, once));
  await assert.rejects(signUp("b", invitation), { code: "invitationRequired" });
  await assert.rejects(signUp("b", invitation, once), { code: "invitationRequired" });
});

test("the most keys allowed keep nobody from signing in", async () => {
  const owner = await server.signUp("collector");
  await inParallel(499, () => owner.post("/v1/me/keys"));
  await assert.rejects(owner.post("/v1/me/keys"), { code: "limitReached" });
  const signedIn = await anonymous.post("/v1/session", { name: "collector", password }, page);
  assert.equal(signedIn.id, owner.id);
});

test("invited people sign up from one address past its limit", async (t) => {
  const office = await startApi({ admin: true, rateLimit: true, flags: ["--invitations"] });
  t.after(() => office.stop());
  const { invitation } = await office.admin.post("/v1/invitations");
  const signUp = (terms) => office.anonymous.post("/v1/accounts", { name: "a", invitation, ...terms });
  for (let i = 0; i < 40; i++) {
    await assert.rejects(signUp({ password: "short" }), { field: "password" });
  }
  assert.equal((await signUp({ password })).name, "a");
});
