// Disputes, tiles, topics, following and unlisting, and where notices lead.
import assert from "node:assert/strict";
import test from "node:test";

import { eventually } from "../support/index.js";
import { probit } from "./families.js";
import { startFixture } from "./fixture.js";
import { assertAccessible, button, card, field, PHONE, shown } from "./support.js";

const { server, visit } = await startFixture({ admin: true, grace: 3600 });
const [boss, ann, bob] = [
  await server.signUp("boss"),
  await server.signUp("ann"),
  await server.signUp("bob"),
];
await server.admin.patch(`/v1/accounts/${boss.id}`, { admin: true });

const open = (title, terms = probit.terms) =>
  bob.post("/v1/markets", { title, liquidity: 50, ...terms });
const lone = (title) => ({ indicators: [{ title, probability: 0.3 }] });
const bet = (who, { id }, move) => who.post(`/v1/markets/${id}/bets`, { move });
const news = (probability) => ({ kind: "news", index: 0, probability });
const link = (page, name) => page.getByRole("link", { name });
const tile = (page, title) => page.locator(".tile").filter({ hasText: title });

test("a holder disputes an answer from its notice, and an admin rules from theirs", async () => {
  const market = await open("The ferry", lone("Will it sail?"));
  await bet(ann, market, news(0.4));
  await bob.post(`/v1/questions/${market.indicators[0].questionId}/resolve`, { outcome: "NO" });
  await visit({ account: ann, ...PHONE }, async (page) => {
    await page.goto("/notifications");
    await link(page, /If that is wrong, dispute it/).click();
    await button(page, "Dispute this answer").click();
    await field(page, "Why is that wrong?").fill("It <b>sailed</b> at noon");
    await assertAccessible(page);
    await button(page, "Send the dispute").click();
    await shown(card(page, "Disputes"), "It <b>sailed</b> at noon");
    await button(page, "Dispute this answer").waitFor({ state: "detached" });
    await page.goto(`/markets/${market.id}`);
    await shown(page, "Disputed; without a ruling, final in 3 days");

    await visit({ account: boss }, async (admin) => {
      await admin.goto("/notifications");
      await shown(admin, "ann disputes the answer NO to “Will it sail?”");
      await admin.goto("/admin/disputes");
      await shown(admin, "It <b>sailed</b> at noon");
      await assertAccessible(admin);
      await button(admin, "Uphold").click();
      await button(admin, "Uphold the answer").click();
      await shown(admin, "No dispute awaits a ruling");
    });
    await shown(page, "Answered by an admin; final in");
    await page.goto("/notifications");
    await shown(page, "boss upheld the disputed answer NO");
  });
});

test("a topic is set, found and followed, a move in it is told, and spam is unlisted", async () => {
  const [harvest, spam] = [await open("The harvest"), await open("Watches", lone("Cheap?"))];
  await visit({ account: bob }, async (page) => {
    await page.goto(`/markets/${harvest.id}/manage`);
    await field(page, "Topics").pressSequentially("Farming, , a, b, c, d, e");
    await button(page, "Save the wording").click();
    await shown(page, /at most 5/);
    await field(page, "Topics").fill("Farming, dry years,");
    await button(page, "Save the wording").click();
    await link(page, "dry years").waitFor();
  });
  await visit({ account: ann, ...PHONE }, async (page) => {
    await page.goto("/");
    await shown(tile(page, "Watches").locator(".headline"), "30%");
    await link(tile(page, "The harvest"), "farming").click();
    await tile(page, "Watches").waitFor({ state: "detached" });
    await button(page, "Follow “farming”").click();
    await button(page, "Unfollow “farming”").waitFor();
    await bet(bob, harvest, news(0.7));

    await page.goto(`/markets/${spam.id}`);
    await button(page, "Follow").click();
    await button(page, "Unfollow").waitFor();
    await page.goto("/");
    await button(page, "Following").click();
    await tile(page, "The ferry").waitFor({ state: "detached" });
    const row = tile(page, "The harvest").getByRole("listitem").filter({ hasText: "Rain?" });
    assert.equal(await row.textContent(), "Rain?Up 30 points in the last day70%");
    await tile(page, "Watches").waitFor();
    await assertAccessible(page);

    await visit({ account: boss }, async (admin) => {
      await admin.goto(`/markets/${spam.id}/manage`);
      await button(admin, "Unlist it").click();
      await shown(admin, "Unlisted by an admin");
      await page.reload();
      await tile(page, "The harvest").waitFor();
      assert.equal(await tile(page, "Watches").count(), 0);
      await admin.goto("/admin/unlisted");
      await button(admin, "List it again").click();
      await shown(admin, "No market is unlisted");
    });
    await eventually(async () => (await ann.get("/v1/me/notifications")).items[0].kind === "move");
    await page.goto("/notifications");
    await shown(page, "“Rain?” moved from 40% to 70%.");
  });
});

test("a reply's notice is plain words, and opens on the reply however old its thread", async () => {
  const path = `/v1/markets/${(await open("The thaw")).id}/comments`;
  const { id: parentId } = await ann.post(path, { text: "Early" });
  await Promise.all(Array.from({ length: 55 }, (_, i) => bob.post(path, { text: `Later ${i}` })));
  await bob.post(path, { parentId, text: "> Early\n\n**Not** by [this](/guide) & `that`" });
  await visit({ account: ann }, async (page) => {
    await page.goto("/notifications");
    await link(page, "bob replied: Not by this & that").click();
    const reply = await page.locator(".comment.sought").elementHandle();
    await page.waitForFunction((item) => item.getBoundingClientRect().bottom < innerHeight, reply);
    assert.match(await reply.textContent(), /Not.* by/);
  });
});

test("a member who wrote a question is warned, and finds their win under the standings", async () => {
  const cup = await bob.post("/v1/tournaments", {
    title: "The cup",
    startsAt: Date.now() + 3_600_000,
    endsAt: Date.now() + 86_400_000,
  });
  await ann.post("/v1/memberships", { invitation: cup.invitation });
  const { id: questionId } = await ann.post("/v1/questions", { title: "Snow?" });
  const [, ...others] = probit.terms.indicators;
  const indicators = [{ questionId, probability: 0.4, loading: 0.6 }, ...others];
  const market = await open("The snow", { tournamentId: cup.id, indicators });
  await visit({ account: ann }, async (page) => {
    await page.clock.install();
    await page.goto(`/markets/${market.id}`);
    await shown(page, "You wrote “Snow?”, so a win of yours in this market will not count");
    await shown(page, "Betting opens in");
    await bob.patch(`/v1/tournaments/${cup.id}`, { startsAt: Date.now() });
    await page.clock.fastForward(3_600_000);
    await shown(page, "You have 1,000 credits in it");

    await bet(ann, market, { kind: "latent", mean: 0.8, sd: 1 });
    for (const { questionId: id, loading, answers } of market.indicators) {
      const outcome = answers.kind === "yesNo" ? (loading > 0 ? "YES" : "NO") : "NA";
      await (id === questionId ? ann : bob).post(`/v1/questions/${id}/resolve`, { outcome });
      await boss.post(`/v1/questions/${id}/finalize`);
    }
    await bob.post(`/v1/tournaments/${cup.id}/end`);
    await eventually(
      async () => (await ann.get(`/v1/tournaments/${cup.id}`)).status === "finished",
    );
    await page.goto(`/tournaments/${cup.id}/standings`);
    await shown(card(page, "Wins that do not count"), "Wrote its question “Snow?”");
    await assertAccessible(page);
    await page.goto("/notifications");
    await shown(page, /The market has settled, and in all you won [\d.]+ credits/);
    assert.equal(await page.getByText("paid 0 credits").count(), 0);
  });
});
