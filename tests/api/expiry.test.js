// Sessions, reset links and invitations last as long as the docs say, by a real server's clock.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { cannotMoveClock, restartOnMovableClock } from "../support/clock.js";
import { CookieClient } from "../support/cookie-client.js";
import { scratchFolder } from "../support/index.js";
import { onBothDatabases } from "./both-databases.js";
import { eventually, listen, password } from "./harness.js";

const DAY = 24;

await onBothDatabases({ flags: ["--invitations"] }, (server) => {
  test("each works until an hour before its end", { skip: cannotMoveClock }, async (t) => {
    const setAhead = await restartOnMovableClock(server, join(scratchFolder(), "clock"));
    const { admin } = server;
    const invite = async () => (await admin.post("/v1/invitations")).invitation;
    const signUp = (given, invitation, browser = new CookieClient(server)) =>
      browser.post("/v1/accounts", { name: given, password, invitation });
    const resetLinkFor = async (given) => {
      const { id } = await signUp(given, await invite());
      return (await admin.post(`/v1/accounts/${id}/password-resets`)).token;
    };
    const reset = (token) => server.anonymous.post("/v1/password-resets", { token, password });
    const links = [await resetLinkFor("prompt"), await resetLinkFor("late")];
    const invitations = [await invite(), await invite()];
    const browser = new CookieClient(server);
    const { id } = await signUp("member", await invite(), browser);

    setAhead(DAY - 1);
    await reset(links[0]);
    setAhead(DAY + 1);
    await assert.rejects(reset(links[1]), { code: "resetExpired" });

    setAhead(14 * DAY - 1);
    await signUp("early", invitations[0]);
    setAhead(14 * DAY + 1);
    await assert.rejects(signUp("tardy", invitations[1]), { code: "invitationRequired" });

    setAhead(30 * DAY - 1);
    assert.equal((await browser.get("/v1/me")).id, id);
    const stream = await listen(server, { Cookie: browser.cookies.header });
    t.after(() => stream.socket.terminate());
    await stream.subscribe({ channel: "account" });
    const grant = (amount) => admin.post(`/v1/accounts/${id}/grants`, { amount });
    await grant(1);
    assert.equal((await stream.next()).amount, 1);

    setAhead(30 * DAY + 1);
    await grant(2);
    await eventually(() => stream.socket.readyState === stream.socket.CLOSED);
    assert.equal(stream.messages.at(-1).amount, 1);
    assert.deepEqual(await browser.get("/v1/session"), {});
    await assert.rejects(browser.post("/v1/me/keys"), { code: "unauthenticated" });
    assert.equal((await browser.post("/v1/session", { name: "member", password })).id, id);
    assert.equal((await admin.get("/v1/me")).id, admin.id, "an API key does not expire");
  });
});
