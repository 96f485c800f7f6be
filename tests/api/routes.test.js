// Every route of the OpenAPI document: it exists, answers as documented, and refuses whom it should.
import assert from "node:assert/strict";
import { test } from "node:test";

import { operations, specification } from "../../schema/openapi.mjs";
import {
  Client,
  assertFits,
  bet,
  drag,
  eventually,
  fourQuestions,
  jsonSchemaOf,
  openMarket,
  password,
  resolve,
  serviceKeyClient,
  sharedApi,
} from "./harness.js";
import { binaryMarket } from "./manifold-mock.js";

const server = await sharedApi({ admin: true, grace: 3600, grant: 100_000, flags: ["--guests"] });
const owner = await server.signUp("owner");
const stranger = await server.signUp("stranger");
const readOnly = new Client(server, await owner.post("/v1/me/keys", { scope: "read" }));
const page = { "X-Lavex-Page": "1" };
const question = { title: "Aid arrives", probability: 0.4, loading: 0.5 };
const newMarket = { title: "Defence", liquidity: 10, indicators: fourQuestions };
const own = { indicators: fourQuestions };
const order = { when: "below", threshold: -1, budget: 5 };

async function market() {
  const opened = await openMarket(owner);
  await bet(owner, opened, drag(0.3));
  return opened;
}
const onMarket = (more) => async () => ({ id: (await market()).id, ...more });
const onQuestion = (more) => async () => ({ id: (await market()).questions[0], ...more });
const onResolved = (more) => async () => ({
  id: (await resolve(owner, (await market()).questions[0], "YES")).id,
  ...more,
});
const onDisputed = (more) => async () => {
  const { id } = await onResolved()();
  await owner.post(`/v1/questions/${id}/disputes`, { reason: "It fell" });
  return { id, ...more };
};
const newTournament = { title: "Cup", endsAt: Date.now() + 86_400_000 };
const tournament = () => owner.post("/v1/tournaments", { ...newTournament, private: false });
const onTournament = (more) => async () => ({ id: (await tournament()).id, ...more });
const withInvitation = async () => ({ body: { invitation: (await tournament()).invitation } });
const plain = (more) => () => more;
let platforms = 0;

const eventCount = async () =>
  /^lavex_events_total (.*)/m.exec(await server.admin.get("/metrics"))[1];

async function ownPosition() {
  const { state, record } = await stranger.post("/v1/calc/quote", {
    ...own,
    liquidity: 10,
    move: drag(1),
  });
  return { body: { state, liquidity: 10, records: [record] } };
}

// For each operation, a request that works. `by` is the one account that may send it, and `mine`
// marks a read of the caller's own records, of which a stranger must see none.
const requests = {
  getHealth: plain(),
  getMetrics: plain({ by: server.admin }),
  getReference: plain(),
  getServer: plain(),
  getSpecification: plain(),
  createAccount: plain({ body: { name: "newcomer", password } }),
  createGuest: plain({ headers: page }),
  getSession: plain(),
  signIn: plain({ body: { name: "owner", password }, headers: page }),
  getMe: plain(),
  listAccounts: plain({ by: server.admin }),
  listLedger: plain({ mine: (item) => item.marketId }),
  listKeys: plain({ mine: (item) => item.scope === "read" }),
  createKey: plain({ body: { label: "bot" } }),
  revokeKey: async () => ({ id: (await owner.post("/v1/me/keys")).id, by: owner }),
  grantCredits: plain({ id: owner.id, body: { amount: 1 }, by: server.admin }),
  createServiceKey: plain({ id: owner.id, by: server.admin }),
  async transferCredits() {
    const platform = await serviceKeyClient(server, `platform${++platforms}`);
    const { id } = await platform.post("/v1/accounts", { name: "user" });
    return { id, body: { amount: 1, direction: "toUser" }, by: platform };
  },
  getWebhook: plain({ id: owner.id, by: server.admin }),
  setWebhook: plain({ id: owner.id, body: { url: `${server.url}/hook` }, by: server.admin }),
  removeWebhook: plain({ id: owner.id, by: server.admin }),
  createInvitation: plain({ by: server.admin }),
  listMarkets: plain(),
  createMarket: plain({ body: newMarket }),
  previewMarket: plain({ body: newMarket }),
  readMarketFile: plain({ body: "title,probability\nRain,62%\n" }),
  linkMarkets: async () => ({ body: { marketIds: [(await market()).id, (await market()).id] } }),
  getMarket: onMarket(),
  editMarket: onMarket({ body: { description: "How it goes" }, by: owner }),
  addIndicator: onMarket({ body: question, by: owner }),
  addLiquidity: onMarket({ body: { liquidity: 1 } }),
  requestFunding: onMarket({ by: owner }),
  closeMarket: onMarket({ by: owner }),
  listHistory: onMarket(),
  exportHistory: onMarket({ query: "?format=json" }),
  listProposals: onMarket(),
  proposeIndicator: onMarket({ body: { ...question, note: "It matters" } }),
  async declineProposal() {
    const { id, path } = await market();
    return { id, proposalId: (await owner.post(`${path}/proposals`, question)).id, by: owner };
  },
  listQuestions: plain(),
  createQuestion: plain({ body: { title: "Rain" } }),
  getQuestion: onQuestion(),
  listQuestionVersions: onQuestion(),
  editQuestion: onQuestion({ body: { criteria: "By the news" }, by: owner }),
  closeQuestion: onQuestion({ by: owner }),
  resolveQuestion: onQuestion({ body: { outcome: "NO" }, by: owner }),
  withdrawResolution: onResolved({ by: owner }),
  finalizeResolution: async () => ({
    id: (await resolve(owner, (await owner.post("/v1/questions", { title: "Rain" })).id, "YES")).id,
    by: server.admin,
  }),
  listDisputes: onDisputed(),
  disputeAnswer: onResolved({ body: { reason: "It fell" }, by: owner, refusal: "notHolder" }),
  upholdAnswer: onDisputed({ by: server.admin }),
  listTopics: plain(),
  getFollows: async () => (
    await owner.post("/v1/me/follows", { topic: "war" }),
    { mine: (follows) => follows.topics.length > 0 }
  ),
  changeFollow: async () => ({ body: { marketId: (await market()).id } }),
  unlistMarket: onMarket({ by: server.admin }),
  relistMarket: onMarket({ by: server.admin }),
  listMarketBets: onMarket(),
  placeBet: onMarket({ body: { move: drag(0.5), detail: "full", slip: true } }),
  sell: onMarket({ body: { fraction: 0.5 }, by: owner, refusal: "noPosition" }),
  getPosition: onMarket({ mine: (position) => position.betCount > 0 }),
  getPositionRecords: onMarket({ mine: (held) => held.records.length > 1 }),
  listMarketPositions: onMarket(),
  listMyPositions: onMarket({ query: "?limit=2", mine: Boolean }),
  listMyBets: onMarket({ mine: Boolean }),
  exportBets: onMarket({ query: "?format=json", mine: Boolean }),
  listMarketOrders: onMarket(),
  placeOrder: onMarket({ body: order }),
  cancelOrder: async () => ({
    id: (await owner.post(`${(await market()).path}/orders`, order)).id,
    by: owner,
  }),
  listMyOrders: async () => (
    await owner.post(`${(await market()).path}/orders`, order),
    { mine: Boolean }
  ),
  readManifoldMarket: plain({ body: { saved: JSON.stringify(binaryMarket()) }, reads: true }),
  listSources: onMarket(),
  getProfile: plain({ id: owner.id }),
  getLeaderboard: plain(),
  getMarketScores: async () => {
    const { id, questions } = await market();
    for (const question of questions) {
      await resolve(owner, question, "YES");
      await server.admin.post(`/v1/questions/${question}/finalize`);
    }
    return { id };
  },
  getHeadlines: onMarket({ body: { move: drag(0.5), budget: 1 } }),
  listTournaments: onTournament(),
  createTournament: plain({ body: { ...newTournament, mode: "points", cap: 20 } }),
  getTournament: onTournament(),
  editTournament: onTournament({ body: { description: "For all" }, by: owner }),
  endTournament: onTournament({ by: owner }),
  replaceInvitation: onTournament({ by: owner }),
  listMembers: onTournament(),
  async removeMember() {
    const { id } = await stranger.post("/v1/memberships", (await withInvitation()).body);
    return { id, accountId: stranger.id, by: owner };
  },
  previewInvitation: withInvitation,
  joinTournament: withInvitation,
  listComments: onMarket(),
  postComment: onMarket({ body: { text: "It *will* hold", betVersion: 2 } }),
  hideComment: async () => ({
    id: (await owner.post(`${(await market()).path}/comments`, { text: "Oops" })).id,
    by: owner,
  }),
  listNotifications: async () => (
    await server.admin.post(`${(await market()).path}/proposals`, question),
    { mine: Boolean }
  ),
  readNotifications: plain({ body: { through: "1" } }),
  editAccount: plain({ id: stranger.id, body: { suspended: false }, by: server.admin }),
  issuePasswordReset: plain({ id: stranger.id, by: server.admin }),
  cancelMarket: async () => ({ id: (await market()).id, by: server.admin, settles: true }),
  listAdminLog: plain({ by: server.admin }),
  changePassword: plain({ body: { currentPassword: password, password } }),
  signOutEverywhere: plain(),
  disconnectOidc: plain(),
  async resetPassword() {
    const { token } = await server.admin.post(
      `/v1/accounts/${(await server.signUp()).id}/password-resets`,
    );
    return { body: { token, password } };
  },
  calcQuote: plain({ body: { ...own, liquidity: 10, move: drag(1), slip: true } }),
  calcState: plain({ body: { ...own, liquidity: 10, add: [question] } }),
  calcPayout: async () => ({
    body: { records: (await ownPosition()).body.records, outcomes: ["YES", "NO", "NO", "NO"] },
  }),
  calcSale: ownPosition,
  calcPosition: ownPosition,
};
for (const [exchange, calc, body] of [
  ["getSignalToNoise", "calcSignalToNoise"],
  ["getWatchlist", "calcWatchlist"],
  ["sampleFutures", "calcFutures", { count: 3, outlook: "high" }],
  ["whatIf", "calcWhatIf", { outcomes: [{ index: 0, outcome: "NO" }] }],
  ["getConditional", "calcConditional", { given: { from: 1 } }],
  ["getTotal", "calcTotal", { threshold: 2 }],
]) {
  requests[exchange] = onMarket({ body });
  requests[calc] = plain({ body: { ...own, ...body } });
}
// What needs a cookie, a WebSocket or a provider, or cannot be repeated, has tests of its own.
const elsewhere = ["signOut", "openStream", "deleteAccount"];
elsewhere.push("beginOidc", "redeemOidcCode", "signInByOidc", "connectOidc");

test("the server, the document and these tests have the same routes", async () => {
  const metrics = await server.admin.get("/metrics");
  const served = [...metrics.matchAll(/^lavex_request_seconds_count{route="(.*)"}/gm)].map(
    (match) => match[1],
  );
  assert.deepEqual(
    served.filter((route) => !route.startsWith("GET /markets/")).sort(),
    operations.map(({ method, path }) => `${method.toUpperCase()} ${path}`).sort(),
  );
  assert.deepEqual(
    [...Object.keys(requests), ...elsewhere].sort(),
    operations.map(({ operation }) => operation.operationId).sort(),
  );
  assert.deepEqual(await owner.get("/v1/openapi.json"), specification);
  const reference = await owner.get("/v1/reference");
  for (const { operation } of operations)
    assert.ok(reference.includes(`id="${operation.operationId}"`));
  assert.doesNotMatch(reference, /<script|https?:\/\//);
});

for (const { method, path, operation } of operations) {
  if (elsewhere.includes(operation.operationId)) continue;
  test(`${method.toUpperCase()} ${path}`, async () => {
    const {
      body,
      by,
      mine,
      headers,
      query = "",
      ...request
    } = (await requests[operation.operationId]()) ?? {};
    const url = path.replace(/{(\w+)}/g, (_, name) => request[name]) + query;
    const send = (client, content = body, more = {}) =>
      client.call(method.toUpperCase(), url, content, { ...headers, ...more });
    const rightful = by ?? owner;
    const writes =
      method !== "get" &&
      !request.reads &&
      (!operation.security || ["/v1/accounts", "/v1/password-resets"].includes(url));

    if (!operation.security) await assert.rejects(send(server.anonymous), { status: 401 });
    if (path !== "/healthz")
      await assert.rejects(send(new Client(server, { apiKey: "lvk_wrong" })), { status: 401 });
    if (writes && !operation.security) await assert.rejects(send(readOnly), { code: "forbidden" });
    if (by) await assert.rejects(send(stranger), { code: request.refusal ?? "forbidden" });
    await assert.rejects(
      rightful.call(method.toUpperCase(), `${url.split("?")[0]}?dryRun=true`, body),
      { code: "unknownField" },
    );
    if (method !== "get" && typeof body !== "string") {
      await assert.rejects(send(rightful, { ...body, dryrun: true }), {
        code: "unknownField",
        field: "dryrun",
      });
      if (body) assertFits(jsonSchemaOf(operation.requestBody), body, "the request");
    }

    const once = { "Idempotency-Key": operation.operationId };
    const sendRightly = () => send(operation.security ? server.anonymous : rightful, body, once);
    const answer = await sendRightly();
    if (request.settles) {
      await eventually(
        async () => (await owner.get(`/v1/markets/${request.id}`)).status === "settled",
      );
    }
    if (writes) {
      const before = await eventCount();
      assert.deepEqual(await sendRightly(), answer);
      assert.equal(await eventCount(), before);
    }
    if (mine) {
      const count = (shown) => (shown.items ?? [shown]).filter(mine).length;
      await market();
      assert.ok(count(await send(owner)) > 0);
      assert.equal(count(await send(stranger)), 0);
    }
  });
}

test("an unknown route, method or id is refused by name", async () => {
  await assert.rejects(owner.get("/v1/nothing"), { code: "notFound" });
  const { status, headers } = await owner.request("PUT", "/v1/markets", {});
  assert.deepEqual([status, headers.get("allow")], [405, "GET, POST"]);
  for (const { method, path, operation } of operations.filter((one) => one.path.includes("{id}"))) {
    const { body, by = owner } = await requests[operation.operationId]();
    for (const id of ["999999", "abc", "-1", "99999999999999999999"]) {
      const call = by.call(method.toUpperCase(), path.replace(/{\w+}/g, id), body);
      await assert.rejects(call, { code: "notFound" }, `${method} ${path} with ${id}`);
    }
  }
});
