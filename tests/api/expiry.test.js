// Sessions, reset links and invitations last as long as the docs say, by a real server's clock.
import assert from "node:assert/strict";
import { test } from "node:test";

import { cannotMoveClock, restartAhead } from "../support/clock.js";
import { CookieClient } from "../support/cookie-client.js";
import { onBothDatabases } from "./both-databases.js";
import { password } from "./harness.js";

const DAY = 24;

await onBothDatabases({ flags: ["--invitations"] }, (server) => {
  test("each works until an hour before its end", { skip: cannotMoveClock }, async () => {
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

    await restartAhead(server, DAY - 1);
    await reset(links[0]);
    await restartAhead(server, DAY + 1);
    await assert.rejects(reset(links[1]), { code: "resetExpired" });

    await restartAhead(server, 14 * DAY - 1);
    await signUp("early", invitations[0]);
    await restartAhead(server, 14 * DAY + 1);
    await assert.rejects(signUp("tardy", invitations[1]), { code: "invitationRequired" });

    await restartAhead(server, 30 * DAY - 1);
    assert.equal((await browser.get("/v1/me")).id, id);
    await restartAhead(server, 30 * DAY + 1);
    assert.deepEqual(await browser.get("/v1/session"), {});
    await assert.rejects(browser.post("/v1/me/keys"), { code: "unauthenticated" });
    assert.equal((await browser.post("/v1/session", { name: "member", password })).id, id);
    assert.equal((await admin.get("/v1/me")).id, admin.id, "an API key does not expire");
  });
});
