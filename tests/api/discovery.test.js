// Finding markets: highlights, topics, following, notices of large moves, and unlisting.
import assert from "node:assert/strict";
import { test } from "node:test";

import { onBothDatabases } from "./both-databases.js";
import { assertNear, assertVerified, bet, crowd, drag, eventually, fourQuestions, inParallel, openMarket, resolve, settle } from "./harness.js";
import { organise } from "./tournament-support.js";

const rain = [{ title: "Rain?", probability: 0.3 }];
const idsIn = async (who, query) => (await who.all(`/v1/markets?${query}`)).map(({ id }) => id);
const follow = (who, subject) => who.post("/v1/me/follows", subject);
const news = (index, probability) => ({ kind: "news", index, probability });
const notices = async (who, kind) => (await who.all("/v1/me/notifications")).filter((one) => one.kind === kind);

await onBothDatabases({}, (server) => {
  const { admin, anonymous } = server;

  test("followers of a market or its topic hear once of a large move, and nobody else does", async () => {
    const [trader, ofMarket, ofTopic, ofBoth, former] = await crowd(server, "fan", 5);
    const cup = await organise(trader);
    const open = (terms) => openMarket(trader, { indicators: rain, topics: ["rain", "sky"], ...terms });
    // Markets are checked newest first, so the others have been by the time of this one's notice.
    const moved = await open();
    const [calm, spam, hidden] = [await open(), await open(), await open({ tournamentId: cup.id })];
    await server.admin.post(`${spam.path}/unlist`);
    for (const who of [ofMarket, ofBoth, former]) await follow(who, { marketId: moved.id });
    for (const who of [ofTopic, ofBoth]) for (const topic of ["Rain", "sky"]) await follow(who, { topic });
    await follow(former, { marketId: moved.id, following: false });
    await bet(trader, calm, news(0, 0.44));
    for (const market of [spam, hidden, moved]) await bet(trader, market, news(0, 0.62));

    await eventually(async () => (await notices(ofMarket, "move")).length > 0);
    for (const who of [ofMarket, ofTopic, ofBoth]) {
      const told = await notices(who, "move");
      assert.deepEqual(told.map(({ marketId, questionTitle }) => [marketId, questionTitle]), [[moved.id, "Rain?"]]);
      assertNear(told[0].before.probability, 0.3, 1e-4);
      assertNear(told[0].after.probability, 0.62, 1e-4);
    }
    for (const who of [trader, former]) assert.deepEqual(await notices(who, "move"), []);
  });

  test("highlights agree with the market's own page, now and at its opening", async () => {
    const [creator] = await crowd(server, "tiles", 1);
    const level = { title: "Level", answers: { kind: "numeric", min: 0, max: 100 }, range: { median: 40, low: 20, high: 60 }, loading: 0.6 };
    const indicators = [...fourQuestions.map((one, i) => ({ ...one, weight: [9, 0, 0, -5][i] })), { ...level, weight: 1 }];
    const market = await openMarket(creator, { indicators });
    const tile = async () => (await anonymous.get(`/v1/markets?creatorId=${creator.id}&highlights=true`)).items[0];
    const fresh = await tile();
    assert.deepEqual(fresh.mainQuestions.map(({ title }) => title), ["Holds the capital", "The government falls", "Level"]);
    assert.deepEqual([fresh.latentBefore, fresh.mainQuestions[0].before], [undefined, undefined]);
    assert.equal((await anonymous.get(`/v1/markets?creatorId=${creator.id}`)).items[0].mainQuestions, undefined);

    await bet(creator, market, drag(0.7));
    await resolve(creator, market.questions[0], "YES");
    const { latentBefore, mainQuestions } = await tile();
    const now = await anonymous.get(market.path);
    assertNear(latentBefore.mean, 0, 1e-6);
    assert.deepEqual(mainQuestions.map(({ questionId }) => market.questions.indexOf(questionId)), [3, 4, 1]);
    assertNear(mainQuestions[0].before.probability, 0.1, 1e-4);
    assertNear(mainQuestions[0].probability, now.indicators[3].probability, 1e-6);
    assertNear(mainQuestions[1].before.range.median, 40, 0.1);
    assertNear(mainQuestions[1].range.median, now.indicators[4].range.median, 0.1);

    await settle(creator, market, [undefined, "NO", "NO", "NO", 55]);
    assert.deepEqual((await tile()).mainQuestions.map(({ outcome }) => outcome), ["YES", "NO", 55]);
    const [last] = await notices(creator, "payout");
    assertNear(last.profit, (await creator.all("/v1/me/ledger")).filter(({ reason }) => ["stake", "payout"].includes(reason)).reduce((sum, { amount }) => sum + amount, 0), 1e-6);
  });

  test("topics are one however they are typed, and only a market's creator sets them", async () => {
    const [creator, other] = await crowd(server, "topical", 2);
    const first = await openMarket(creator, { topics: [" Éire  Votes", "E\u0301IRE votes", "100%_'s"] });
    assert.deepEqual(first.topics, ["éire votes", "100%_'s"]);
    const second = await openMarket(creator, { topics: ["éire votes"] });
    const ofTopic = (topic, more = "") => idsIn(anonymous, `topic=${encodeURIComponent(topic)}&limit=1${more}`);
    for (const sort of ["newest", "active", "volume"]) assert.deepEqual(await ofTopic("ÉIRE VOTES", `&sort=${sort}`), [second.id, first.id]);
    assert.deepEqual(await ofTopic("100%_'s"), [first.id]);
    assert.deepEqual(await ofTopic("100%"), []);
    const { items } = await anonymous.get("/v1/topics");
    assert.deepEqual(items.slice(-2), [{ topic: "éire votes", marketCount: 2 }, { topic: "100%_'s", marketCount: 1 }]);

    await assert.rejects(other.patch(first.path, { topics: [] }), { code: "forbidden" });
    for (const topic of ["", "\u200b", "a,b", "x".repeat(41), "a\nb"]) {
      await assert.rejects(creator.patch(first.path, { topics: ["fine", topic] }), { field: "topics[1]" });
    }
    await assert.rejects(openMarket(creator, { topics: [..."abcdef"] }), { field: "topics" });
    assert.deepEqual((await creator.patch(first.path, { title: "Renamed" })).topics, first.topics);
    await creator.patch(first.path, { topics: ["moved"] });
    assert.deepEqual([await ofTopic("éire votes"), await ofTopic("moved")], [[second.id], [first.id]]);
  });

  test("what one follows is one's own list, within its limit", async () => {
    const [creator, fan] = await crowd(server, "follower", 2);
    const [chosen, topical] = [await openMarket(creator), await openMarket(creator, { topics: ["ferries"] })];
    await openMarket(creator);
    await Promise.all([follow(fan, { marketId: chosen.id }), follow(fan, { marketId: chosen.id })]);
    assert.deepEqual(await follow(fan, { topic: "Ferries" }), { marketIds: [chosen.id], topics: ["ferries"] });
    assert.deepEqual(await idsIn(fan, "following=true"), [topical.id, chosen.id]);
    assert.deepEqual(await idsIn(creator, "following=true"), []);
    await assert.rejects(idsIn(anonymous, "following=true"), { status: 401 });
    for (const body of [{}, { marketId: chosen.id, topic: "both" }]) await assert.rejects(follow(fan, body), { field: "marketId" });
    await assert.rejects(follow(fan, { marketId: "999999" }), { code: "notFound" });

    await inParallel(199, (i) => follow(fan, { topic: `topic ${i}` }));
    await assert.rejects(follow(fan, { topic: "one more" }), { code: "limitReached" });
    await follow(fan, { topic: "FERRIES", following: false });
    assert.deepEqual(await idsIn(fan, "following=true"), [chosen.id]);
  });

  test("an unlisted market is found by nobody, and still trades by its link", async () => {
    const [spammer, other] = await crowd(server, "spam", 2);
    const honest = await openMarket(other, { indicators: rain });
    const spam = await openMarket(spammer, { title: "Cheap watches", topics: ["watches"], indicators: [{ questionId: honest.questions[0], probability: 0.5 }] });
    const sightings = async () => [
      ...(await Promise.all(["sort=active", "search=watches", "topic=watches", `creatorId=${spammer.id}`].map(async (query) => (await idsIn(other, query)).includes(spam.id)))),
      (await other.get("/v1/topics")).items.some(({ topic }) => topic === "watches"),
      (await other.get(`/v1/questions/${honest.questions[0]}`)).markets.length === 2,
    ];
    assert.deepEqual(await sightings(), Array(6).fill(true));
    assert.equal((await admin.post(`${spam.path}/unlist`)).unlisted, true);
    await spammer.patch(spam.path, { title: "Cheaper watches", topics: ["watches"] });
    await bet(other, spam, news(0, 0.6));
    assert.deepEqual(await sightings(), Array(6).fill(false));
    assert.deepEqual(await idsIn(spammer, `creatorId=${spammer.id}`), [spam.id]);
    assert.equal((await idsIn(admin, "unlisted=true"))[0], spam.id);
    await assert.rejects(idsIn(spammer, "unlisted=true"), { code: "forbidden" });

    await admin.post(`${spam.path}/relist`);
    assert.deepEqual(await sightings(), Array(6).fill(true));
    const { items } = await admin.get("/v1/admin-log?limit=2");
    assert.deepEqual(items.map(({ action, marketId }) => [action, marketId]), [["relist", spam.id], ["unlist", spam.id]]);
  });

  test("the log gives the stored records", () => assertVerified(server));
});
