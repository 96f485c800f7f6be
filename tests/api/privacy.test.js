// Nothing of a private tournament reaches an outsider, on any route of the OpenAPI document.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";

import { operations, specification } from "../../schema/openapi.mjs";
import { startPostgres } from "../support/postgres.js";
import { bet, Client, crowd, drag, eventually, fourQuestions, listen, openMarket, password, settle, startApi } from "./harness.js";
import { organise } from "./tournament-support.js";

const postgres = await startPostgres();
after(() => postgres.stop());

const SECRET = "zebrafish";
const MISSING = "987654";
const draft = { title: "Aid arrives", probability: 0.4, loading: 0.5 };
const keyOf = ({ apiKey }) => ({ Authorization: `Key ${apiKey}` });

// One of everything that a private tournament can hold, each named with the secret.
async function holdPrivateTournament(organiser, members, shared) {
  const cup = await organise(organiser, { title: SECRET, description: SECRET }, members);
  const own = fourQuestions.map((question, i) => ({ ...question, title: `${SECRET} ${i}` }));
  const terms = { tournamentId: cup.id, title: SECRET, topics: [SECRET], indicators: own };
  const past = await openMarket(organiser, terms);
  const market = await openMarket(organiser, {
    ...terms,
    externalId: "ours",
    indicators: [{ ...own[0], externalId: "ours" }, own[1], { questionId: shared, probability: 0.5, loading: 0.5 }],
  });
  const ids = [cup.id, past.id, market.id, past.questions[0], market.questions[0]];
  for (const member of members) {
    await bet(member, past, drag(Number(member.id) % 2 ? 0.2 : 0.5, 0.9));
    await bet(member, market, { kind: "news", questionId: shared, probability: 0.9 }, { budget: 3 });
  }
  for (const [route, body] of [
    ["comments", { text: SECRET }],
    ["proposals", { ...draft, title: SECRET }],
    ["orders", { when: "below", threshold: -2, budget: 5 }],
  ]) {
    ids.push((await members[0].post(`${market.path}/${route}`, body)).id);
  }
  await settle(organiser, past, ["YES", "YES", "NO", "NO"]);
  await eventually(async () => (await organiser.get(`/v1/leaderboard?tournamentId=${cup.id}`)).items.length > 0);
  return { cup, market, ids };
}

// Bodies that get past decoding, so that it is the rule of privacy that answers.
const bodies = {
  placeBet: [{ move: drag(0.1) }, { move: drag(0.1), dryRun: true }],
  sell: [{}, { dryRun: true }],
  addIndicator: [draft, { ...draft, dryRun: true }],
  addLiquidity: [{ liquidity: 1 }, { liquidity: 1, dryRun: true }],
  proposeIndicator: [draft],
  placeOrder: [{ when: "below", threshold: -1, budget: 1 }],
  resolveQuestion: [{ outcome: "YES" }],
  disputeAnswer: [{ reason: "No" }],
  postComment: [{ text: "Hello" }, { text: "Hello", betVersion: 2 }],
};

const queryNamesOf = ({ parameters = [] }) =>
  parameters
    .map((one) => (one.$ref ? specification.components.parameters[one.$ref.split("/").at(-1)] : one))
    .filter((one) => one.in === "query")
    .map(({ name }) => name);

/** Every request that can name `id`: in a path, in a query, or in a body on a public market. */
function requestsNaming(id, open) {
  const requests = [];
  for (const { method, path, operation } of operations) {
    const verb = method.toUpperCase();
    const onOpen = path.replace(/{\w+}/g, open.id);
    if (path.includes("{")) {
      const urls = new Set([path.replace(/{\w+}/g, id), path.replace(/{\w+}/, open.id).replace(/{\w+}/, id)]);
      for (const url of [...urls].filter((one) => one !== onOpen)) {
        for (const body of bodies[operation.operationId] ?? [undefined]) requests.push([verb, url, body]);
      }
    }
    for (const name of queryNamesOf(operation).filter((one) => one.endsWith("Id"))) {
      requests.push([verb, `${onOpen}?${name}=${id}`]);
    }
  }
  const attached = { questionId: id, probability: 0.5, loading: 0.5 };
  for (const path of ["/v1/markets", "/v1/market-previews"]) {
    const terms = { title: "Mine", liquidity: 1 };
    requests.push(["POST", path, { ...terms, indicators: [...fourQuestions, attached] }]);
    requests.push(["POST", path, { ...terms, indicators: fourQuestions, tournamentId: id }]);
  }
  for (const [route, body] of [
    ["indicators", attached],
    ["indicators", { ...attached, dryRun: true }],
    ["indicators", { proposalId: id }],
    ["indicators", { proposalId: id, dryRun: true }],
    ["proposals", attached],
    ["comments", { text: "Hello", parentId: id }],
  ]) {
    requests.push(["POST", `${open.path}/${route}`, body]);
  }
  requests.push(["POST", "/v1/me/follows", { marketId: id }]);
  requests.push(["POST", "/v1/market-links", { marketIds: [open.id, id] }]);
  return requests;
}

/** What every GET route shows, for each of `ids`, searched and listed in every way. */
async function lookAround(client, ids, creatorId) {
  const seen = {};
  for (const { method, path, operation } of operations) {
    // These two count and time all requests.
    if (method !== "get" || ["/metrics", "/v1/server"].includes(path)) continue;
    const names = queryNamesOf(operation);
    const queries = [{}, { search: SECRET }, { topic: SECRET }, { highlights: true }, { creatorId }, { creatorId, externalId: "ours" }, { by: "skill", minResolved: 1 }, { format: "json" }];
    for (const url of new Set(ids.map((id) => path.replace(/{\w+}/g, id)))) {
      for (const query of queries.filter((one) => Object.keys(one).every((name) => names.includes(name)))) {
        const target = `${url}?${new URLSearchParams(query)}`;
        seen[target] = (await client.request("GET", target)).body;
      }
    }
  }
  return seen;
}

for (const [database, db] of [["SQLite"], ["PostgreSQL", postgres.url]]) {
  test(`on ${database}, an outsider cannot tell that a private tournament exists`, async (t) => {
    const server = await startApi({ admin: true, db });
    t.after(() => server.stop());
    const [organiser, ann, bob, outsider] = await crowd(server, "person", 4);
    const open = await openMarket(outsider);
    const publicIds = [open.id, open.questions[0], ann.id, organiser.id];
    const outsiders = [outsider, server.anonymous];
    const look = (client) => lookAround(client, publicIds, organiser.id);
    const before = await Promise.all(outsiders.map(look));
    const [overheard, inside] = [await listen(server, keyOf(outsider)), await listen(server, keyOf(ann))];
    const { cup, market, ids } = await holdPrivateTournament(organiser, [ann, bob], open.questions[0]);

    await t.test("every list, search, profile, leaderboard and shared question is as it was", async () => {
      assert.deepEqual(await Promise.all(outsiders.map(look)), before);
      const asMember = await look(ann);
      for (const target of [`/v1/questions/${open.questions[0]}?`, `/v1/markets?search=${SECRET}`, "/v1/tournaments?"]) {
        assert.match(JSON.stringify(asMember[target]), new RegExp(SECRET));
      }
    });

    await t.test("on every route, each of its ids is answered like one that does not exist", async () => {
      for (const client of outsiders) {
        const answersFor = async (id) => {
          const answers = [];
          for (const [method, url, body] of requestsNaming(id, open)) {
            const { status, body: content } = await client.request(method, url, body);
            const text = `${method} ${url} ${JSON.stringify(content)}`;
            answers.push(`${status} ${text.replace(new RegExp(`(?<![\\d.])${id}(?![\\d.])`, "g"), "ID")}`);
          }
          return answers;
        };
        const expected = await answersFor(MISSING);
        assert.ok(expected.filter((answer) => answer.startsWith("404")).length > 20);
        for (const id of ids) assert.deepEqual(await answersFor(id), expected);
      }
    });

    await t.test("its questions cannot be taken outside, even by a member", async () => {
      const indicators = [...fourQuestions, { questionId: market.questions[0], probability: 0.5, loading: 0.5 }];
      await assert.rejects(openMarket(organiser, { indicators }), { field: "indicators[4].questionId" });
      await assert.rejects(ann.post(`${open.path}/proposals`, indicators[4]), { field: "questionId" });
    });

    await t.test("the stream tells members alone, live and in a replay", async () => {
      await bet(outsider, open, drag(0.1));
      const marketsIn = async ({ messages }) => {
        await eventually(() => messages.some(({ event, marketId }) => event === "bet" && marketId === open.id));
        return new Set(messages.map(({ marketId }) => marketId).filter(Boolean));
      };
      const replay = await listen(server);
      await replay.subscribe({ channel: "events", after: Number(cup.id) });
      for (const stream of [overheard, replay]) assert.deepEqual(await marketsIn(stream), new Set([open.id]));
      assert.ok((await marketsIn(inside)).has(market.id));
      for (const channel of ["state", "events"]) {
        const stream = await listen(server, keyOf(outsider));
        assert.equal((await stream.subscribe({ channel, marketId: market.id })).code, "notFound");
      }
      const closed = once(inside.socket, "close");
      await organiser.delete(`${cup.path}/members/${ann.id}`);
      await closed;
    });
  });
}

test("a members-only server shows nothing without an account, and an account takes an invitation", async (t) => {
  const server = await startApi({ admin: true, flags: ["--members-only"] });
  t.after(() => server.stop());
  const market = await openMarket(server.admin, { title: SECRET });
  const signUp = async (name, invitation) =>
    new Client(server, await server.anonymous.post("/v1/accounts", { name, password, invitation }));
  const member = await signUp("member", (await organise(server.admin)).invitation);
  assert.equal((await member.get(market.path)).title, SECRET);
  await assert.rejects(signUp("stranger"), { code: "invitationRequired" });
  await assert.rejects(signUp("stranger", (await organise(member)).invitation), { code: "invitationRequired" });

  await server.admin.patch(`/v1/accounts/${member.id}`, { suspended: true });
  const doors = "getHealth getMetrics getServer getSpecification getReference getSession signIn createAccount createGuest resetPassword previewInvitation beginOidc redeemOidcCode signInByOidc";
  for (const { method, path, operation } of operations) {
    const send = (client) => client.request(method.toUpperCase(), path.replace(/{\w+}/g, market.id));
    const { status, body } = await send(server.anonymous);
    assert.doesNotMatch(JSON.stringify(body), new RegExp(SECRET));
    if (doors.split(" ").includes(operation.operationId)) continue;
    assert.equal(status, 401, path);
    if (method !== "delete") assert.equal((await send(member)).status, 403, path);
  }
});
