import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import {
  Client,
  eventually,
  listen,
  password,
  serviceKeyClient,
  sharedApi,
  startApi,
} from "./harness.js";

const server = await sharedApi({ admin: true });
const { admin, anonymous } = server;
const page = { "X-Lavex-Page": "1" };
const newPassword = "a wholly new password";

const signIn = (name, secret) =>
  anonymous.request("POST", "/v1/session", { name, password: secret }, page);

// Each prepares a request that replaces the account's password.
const replacements = {
  async reset(user) {
    const { token } = await admin.post(`/v1/accounts/${user.id}/password-resets`);
    return () => anonymous.post("/v1/password-resets", { token, password: newPassword });
  },
  change: (user) => () =>
    user.post("/v1/me/password", { currentPassword: password, password: newPassword }),
};

for (const [kind, prepare] of Object.entries(replacements)) {
  test(`a sign-in with the old password does not outlive a ${kind} under way`, async () => {
    const user = await server.signUp();
    const replaced = (await prepare(user))();
    await sleep(10);
    const { headers } = await signIn(user.name, password);
    await replaced;
    const Cookie = headers.get("set-cookie")?.split(";")[0] ?? "";
    assert.deepEqual(await anonymous.get("/v1/session", { Cookie }), {});
  });
}

test("a change of password under way does not undo a reset", async () => {
  const user = await server.signUp();
  const reset = (await replacements.reset(user))();
  await sleep(10);
  const change = { currentPassword: password, password: "somebody else's choice" };
  await assert.rejects(user.post("/v1/me/password", change), { status: 401 });
  await reset;
  assert.equal((await signIn(user.name, newPassword)).status, 200);
});

test("suspending a platform ends the streams that it opened for its users", async (t) => {
  const platform = await serviceKeyClient(server);
  const user = await platform.post("/v1/accounts", { name: "its user" });
  const headers = { Authorization: `Key ${platform.apiKey}`, "X-Lavex-Account": user.id };
  const { socket, subscribe } = await listen(server, headers);
  t.after(() => socket.terminate());
  await subscribe({ channel: "account" });
  await admin.patch(`/v1/accounts/${platform.id}`, { suspended: true });
  await eventually(() => socket.readyState === socket.CLOSED, { timeoutMs: 5000 });
});

test("a stream that is opening as its platform is suspended or its key revoked ends too", async (t) => {
  const endings = [
    (platform) => admin.patch(`/v1/accounts/${platform.id}`, { suspended: true }),
    async (platform) => {
      const { items } = await platform.get("/v1/me/keys");
      await platform.delete(`/v1/me/keys/${items.find(({ scope }) => scope === "service").id}`);
    },
  ];
  for (let round = 0; round < 10; round += 1) {
    const platform = await serviceKeyClient(server, `platform ${round}`);
    const user = await platform.post("/v1/accounts", { name: `user ${round}` });
    const headers = { Authorization: `Key ${platform.apiKey}`, "X-Lavex-Account": user.id };
    const sockets = [];
    t.after(() => sockets.forEach((socket) => socket.terminate()));
    const openUntilRefused = async () => {
      for (;;) sockets.push((await listen(server, headers)).socket);
    };
    const lanes = Promise.allSettled(Array.from({ length: 8 }, openUntilRefused));
    await eventually(() => sockets.length > 0);
    await endings[round % 2](platform);
    await lanes;
    await eventually(() => sockets.every((socket) => socket.readyState === socket.CLOSED));
  }
});

test("the metrics take an admin's key, even from this machine", async () => {
  await assert.rejects(anonymous.get("/metrics"), { status: 401 });
  await assert.rejects((await server.signUp()).get("/metrics"), { status: 403 });
  const scraper = new Client(server, await admin.post("/v1/me/keys", { scope: "read" }));
  assert.match(await scraper.get("/metrics"), /^lavex_events_total/m);
});

test("a trusted proxy may be a range of addresses", async (t) => {
  const ranges = ["127.0.0.0/8", "10.0.0.0/9", "2001:db8::/32"];
  const proxied = await startApi({
    flags: ["--log-requests", ...ranges.flatMap((range) => ["--trusted-proxy", range])],
  });
  t.after(() => proxied.stop());
  const hops = "192.0.2.1, 10.128.0.1, 2001:db8:5::1, 10.127.255.255";
  await proxied.anonymous.get("/v1/server", { "X-Forwarded-For": hops });
  const [, client] = await eventually(() => /"client": ?"([^"]*)"/.exec(proxied.log));
  assert.equal(client, "10.128.0.1");
  await assert.rejects(startApi({ flags: ["--trusted-proxy", "10.0.0.0/33"] }), /not a range/);
});
