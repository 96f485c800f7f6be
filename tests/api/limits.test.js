// Each stated limit, on servers under a cap on memory and time.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import {
  bet,
  crowd,
  drag,
  eventually,
  inParallel,
  listen,
  openMarket,
  password,
  startApi,
} from "./harness.js";
import { organise } from "./tournament-support.js";

const memoryBytesMax = 512 << 20;
const page = { "X-Lavex-Page": "1" };

function limitTest(name, { skip, ...options }, run) {
  test(name, { skip, timeout: 240_000 }, async (t) => {
    const server = await startApi(options);
    t.after(() => server.stop("SIGKILL"));
    await run(server);
    await eventually(() => server.anonymous.get("/healthz").catch(() => false));
    assert.doesNotMatch(server.log, /bad_alloc/);
    if (!server.cap) return;
    const status = readFileSync(`/proc/${server.pid}/status`, "utf8");
    const peakKilobytes = /VmHWM:\s*(\d+)/.exec(status)[1];
    assert.ok(peakKilobytes * 1024 < memoryBytesMax, `${peakKilobytes} kB`);
  });
}

async function open(server, bytes = "") {
  const socket = connect(new URL(server.url).port, "127.0.0.1").on("error", () => {});
  await once(socket, "connect");
  socket.write(bytes);
  return socket;
}
const exchange = async (server, bytes) => text(await open(server, bytes));
const postHead = (length) => `POST /v1/calc/state HTTP/1.1\r\nContent-Length: ${length}\r\n\r\n`;

async function firstRefusal(attempt) {
  for (let i = 0; ; i++) {
    const answer = await attempt(i);
    if (answer.status === 429) return { ...answer, tries: i };
  }
}

/** Asserts that `passed` is a whole burst, and at most what has been refilled since `start`. */
function assertBurst(passed, burst, perSecond, start) {
  const most = burst + (perSecond * (Date.now() - start)) / 1000 + 1;
  assert.ok(passed >= burst && passed <= most, `${passed} passed, not ${burst} to ${most}`);
}

limitTest(
  "the server runs under the cap",
  { skip: Boolean(process.env.LAVEX_SANITIZERS) },
  (server) => {
    const limits = readFileSync(`/proc/${server.pid}/limits`, "utf8");
    assert.match(limits, new RegExp(`Max data size +${server.cap.memoryBytes} `));
    assert.match(limits, new RegExp(`Max cpu time +${server.cap.cpuSeconds} `));
  },
);

limitTest("bodies, headers and broken HTTP", {}, async (server) => {
  await assert.rejects(server.anonymous.post("/v1/calc/state", " ".repeat((4 << 20) + 1)), {
    code: "bodyTooLarge",
  });
  assert.match(await exchange(server, postHead(1e12)), /^HTTP\/1.1 413 .*4194304/s);
  const chunks = `100000\r\n${" ".repeat(1 << 20)}\r\n`.repeat(5);
  assert.match(
    await exchange(
      server,
      `POST /v1/calc/state HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n${chunks}`,
    ),
    /bodyTooLarge/,
  );
  await assert.rejects(server.anonymous.get("/healthz", { Padding: "x".repeat(20_000) }), {
    code: "headersTooLarge",
  });
  assert.match(await exchange(server, "nonsense\r\n\r\n"), /^HTTP\/1.1 400 .*badHttp/s);

  const polite = await open(
    server,
    "POST /v1/calc/state HTTP/1.1\r\nContent-Length: 2\r\nExpect: 100-continue\r\nConnection: close\r\n\r\n",
  );
  assert.match(String(await once(polite, "data")), /^HTTP\/1.1 100 /);
  assert.match(await text(polite.end("{}")), /indicators is required/);
});

limitTest("large bodies under way share 256 MB", {}, async (server) => {
  const body = Buffer.alloc((4 << 20) - 1, " ");
  let refused = 0;
  const sockets = await inParallel(150, async () => {
    const socket = await open(server, postHead(4 << 20));
    socket.on("data", (data) => (refused += /overloaded/.test(data)));
    await new Promise((done) => socket.write(body, done));
    return socket;
  });
  await eventually(() => refused === 150 - 64);
  await server.anonymous.get("/v1/server");
  for (const socket of sockets) socket.destroy();
});

limitTest("an idle connection holds nothing of its last answer", {}, async (server) => {
  const criteria = "x".repeat(20_000);
  const indicators = Array.from({ length: 150 }, (_, i) => ({
    title: `Q${i}`,
    probability: 0.5,
    criteria,
  }));
  const { path } = await openMarket(await server.signUp(), { indicators, liquidity: 0.1 });
  const size = Number((await server.anonymous.request("GET", path)).headers.get("content-length"));
  const sockets = [];
  while (sockets.length * size < 1.2 * memoryBytesMax) {
    const socket = await open(server, `GET ${path} HTTP/1.1\r\n\r\n`);
    await new Promise((done) =>
      socket.on("data", () => socket.bytesRead > size && done()).on("close", done),
    );
    assert.ok(sockets.push(socket) < 300);
  }
  for (const socket of sockets) socket.destroy();
});

limitTest(
  "connections, and clients that trickle",
  { flags: ["--max-connections", 20, "--timeout", 2] },
  async (server) => {
    const slow = await Promise.all(
      Array.from({ length: 21 }, () => open(server, "GET /healthz HTTP/1.1\r\n")),
    );
    const trickle = setInterval(() => slow.forEach((socket) => socket.write("A: b\r\n")), 200);
    const answers = await Promise.all(
      slow.map((socket) => new Promise((done) => socket.once("data", done).on("close", done))),
    );
    clearInterval(trickle);
    assert.equal(answers.filter((answer) => /tooManyConnections/.test(answer)).length, 1);
  },
);

limitTest("a client that takes no answers", { flags: ["--timeout", 1] }, async (server) => {
  const socket = await open(server, "GET /v1/openapi.json HTTP/1.1\r\n\r\n".repeat(500));
  // Writing is how a paused socket learns that the server has closed it.
  await eventually(() => socket.destroyed || void socket.write("\r\n"));
  assert.ok(socket.bytesRead < 1 << 20);
});

limitTest("connections from one address", { rateLimit: true }, async (server) => {
  const sockets = await inParallel(256, () =>
    open(server, "GET /healthz HTTP/1.1\r\n\r\n").then(
      async (socket) => (await once(socket, "data"), socket),
    ),
  );
  assert.match(await exchange(server, ""), /256 from one address/);
  for (const socket of sockets) socket.destroy();
});

limitTest("requests of one account", { rateLimit: true }, async (server) => {
  const [greedy, other] = [await server.signUp(), await server.signUp()];
  const request = (last) =>
    `GET /v1/server HTTP/1.1\r\nAuthorization: Key ${greedy.apiKey}\r\n${last}\r\n`;
  const answers = await exchange(
    server,
    request("").repeat(8000) + request("Connection: close\r\n"),
  );
  assert.ok(answers.match(/HTTP\/1.1 200/g).length >= 2000);
  assert.match(
    answers,
    /HTTP\/1.1 429 .*?Retry-After: 1\r\n.*?too many requests: the limit is 2000/s,
  );
  await other.get("/v1/me");
});

limitTest("requests of one account under way", { rateLimit: true }, async (server) => {
  const [greedy, other] = [await server.signUp(), await server.signUp()];
  const market = await openMarket(other);
  // While another program holds the database's write lock, no bet can end.
  const holder = spawn("sqlite3", ["-cmd", ".timeout 10000", server.db]);
  holder.stdin.write("BEGIN IMMEDIATE; SELECT 'held';\n");
  await once(holder.stdout, "data");
  const answered = [];
  const bets = Array.from({ length: 70 }, async (_, i) => {
    answered.push(await greedy.request("POST", `${market.path}/bets`, { move: drag(i / 1000) }));
  });
  try {
    await eventually(() => answered.length >= 70 - 64);
    await other.get("/v1/me");
  } finally {
    holder.stdin.end();
  }
  await Promise.all(bets);
  assert.deepEqual(
    answered.map(({ status }) => status),
    [...Array(6).fill(429), ...Array(64).fill(200)],
  );
  assert.match(answered[0].body.message, /requests under way at once: the limit is 64/);
  await bet(greedy, market, drag(0.1));
});

limitTest(
  "computing time of one account",
  { rateLimit: true, flags: ["--compute-limit", 0.5] },
  async (server) => {
    const [greedy, other] = [await server.signUp(), await server.signUp()];
    const indicators = Array.from({ length: 300 }, (_, i) => ({
      title: `Q${i}`,
      probability: 0.5,
      loading: 0.9,
    }));
    const market = await openMarket(other, { indicators, liquidity: 0.01 });
    const move = {
      kind: "state",
      indicators: indicators.map((_, index) => ({ index, probability: 0.4, loading: 0.8 })),
    };
    const { body } = await firstRefusal(() =>
      greedy.request("POST", `${market.path}/bets`, { move, dryRun: true, slip: true }),
    );
    assert.match(body.message, /seconds of computing/);
    await bet(await server.signUp(), market, drag(0.1));
  },
);

limitTest("a slow bet whose client has hung up is dropped", {}, async (server) => {
  const trader = await server.signUp();
  const indicators = Array.from({ length: 300 }, (_, i) => ({
    title: `Q${i}`,
    probability: 0.5,
    loading: 0.9,
  }));
  const market = await openMarket(trader, { indicators, liquidity: 0.01 });
  const move = {
    kind: "state",
    indicators: indicators.map((_, index) => ({ index, probability: 0.4, loading: 0.8 })),
  };
  const body = JSON.stringify({ move, budget: 0.01 });
  const socket = await open(server);
  socket.end(
    `POST ${market.path}/bets HTTP/1.1\r\nAuthorization: Key ${trader.apiKey}\r\n` +
      `Content-Length: ${body.length}\r\n\r\n${body}`,
  );
  assert.match(await text(socket), /^HTTP\/1.1 503 .*closed before the answer/s);
  assert.equal((await trader.get(market.path)).version, 1);
  assert.equal((await bet(trader, market, move, { budget: 0.01 })).version, 2);
});

limitTest(
  "sign-ups and sign-ins, by the address that a trusted proxy reports",
  { rateLimit: true, flags: ["--trusted-proxy", "127.0.0.1"] },
  async (server) => {
    const from = (path, addresses, body) =>
      server.anonymous.request("POST", path, body, { ...page, "X-Forwarded-For": addresses });
    // A client can put anything before the entry that the proxy adds.
    const signUps = await firstRefusal((i) =>
      from("/v1/accounts", `198.51.100.${i}, 192.0.2.1`, { name: "a", password: "short" }),
    );
    assert.equal(signUps.tries, 30);
    assert.equal((await from("/v1/accounts", "192.0.2.2", { name: "a", password })).status, 200);

    const signIns = await firstRefusal((i) =>
      from("/v1/session", `2001:db8::${i + 1}`, { name: "a", password: "guess" }),
    );
    assert.ok(signIns.tries >= 10 && signIns.tries <= 12);
    assert.equal(
      (await from("/v1/session", "2001:db8:0:1::1", { name: "a", password })).status,
      200,
    );
    await assert.rejects(server.anonymous.get("/metrics", { "X-Forwarded-For": "192.0.2.2" }), {
      status: 401,
    });
  },
);

limitTest(
  "a forwarded address counts for nothing from anyone else",
  { rateLimit: true },
  async (server) => {
    const signUp = (i) =>
      server.anonymous.request(
        "POST",
        "/v1/accounts",
        { name: "a", password: "short" },
        { "X-Forwarded-For": `192.0.2.${i}` },
      );
    assert.equal((await firstRefusal(signUp)).tries, 30);
  },
);

limitTest(
  "failed sign-ins to one account, from many addresses",
  { rateLimit: true, flags: ["--trusted-proxy", "127.0.0.1"] },
  async (server) => {
    const [target, other] = [await server.signUp(), await server.signUp()];
    const signIn = (i, body) =>
      server.anonymous.request("POST", "/v1/session", body, {
        ...page,
        "X-Forwarded-For": `2001:db8:${i + 1}::1`,
      });
    const start = Date.now();
    const { tries, body } = await firstRefusal((i) =>
      signIn(i, { name: target.name, password: "guess" }),
    );
    assertBurst(tries, 100, 6 / 60, start);
    assert.match(body.message, /failed sign-ins to this account/);
    assert.equal((await signIn(tries, { name: other.name, password })).status, 200);
  },
);

limitTest("sign-ups by a tournament's link", { rateLimit: true, admin: true }, async (server) => {
  const [members, admins] = [await organise(await server.signUp()), await organise(server.admin)];
  // A refused password costs no hashing, and counts all the same.
  const signUp = ({ invitation }, terms) =>
    server.anonymous.request("POST", "/v1/accounts", {
      name: "a",
      password: "short",
      invitation,
      ...terms,
    });
  const start = Date.now();
  assertBurst(
    (await firstRefusal(() => signUp({ invitation: "lvt_wrong" }))).tries,
    29,
    1 / 60,
    start,
  );
  assertBurst((await firstRefusal(() => signUp(members))).tries, 300, 1 / 60, start);
  for (let i = 0; i < 400; i++) assert.equal((await signUp(admins)).status, 400);
  assert.equal((await signUp(admins, { password })).status, 200);
});

limitTest("comments of one account", { rateLimit: true }, async (server) => {
  const [greedy, other] = [await server.signUp(), await server.signUp()];
  const path = `${(await openMarket(other)).path}/comments`;
  const start = Date.now();
  const { tries, body } = await firstRefusal(() => greedy.request("POST", path, { text: "Up" }));
  assertBurst(tries, 30, 1 / 10, start);
  assert.match(body.message, /too many comments/);
  await other.post(path, { text: "Down" });
});

limitTest("requests on one stream", {}, async (server) => {
  const [greedy, other] = [await listen(server), await listen(server)];
  const start = Date.now();
  for (let i = 0; i < 2000; i++) greedy.send({ type: "subscribe", channel: "events" });
  await eventually(() => greedy.messages.length === 2000);
  const refusals = greedy.messages.filter(({ type }) => type === "error");
  assertBurst(2000 - refusals.length, 400, 10, start);
  assert.match(refusals[0].message, /too many stream requests: the limit is 400/);
  assert.equal((await other.subscribe({ channel: "events" })).type, "subscribed");
});

limitTest("subscriptions of one stream", {}, async (server) => {
  const creator = await server.signUp();
  const [extra, ...markets] = await inParallel(201, () => openMarket(creator, { liquidity: 0.1 }));
  const stream = await listen(server);
  const eventsOf = ({ id }) => ({ channel: "events", marketId: id });
  for (const market of markets) stream.send({ type: "subscribe", ...eventsOf(market) });
  for (const { id } of markets) assert.equal((await stream.next()).type, "subscribed", id);
  assert.match((await stream.subscribe(eventsOf(extra))).message, /limit of 200 subscriptions/);
  assert.equal((await stream.subscribe(eventsOf(markets[0]))).type, "subscribed");
  stream.send({ type: "unsubscribe", ...eventsOf(markets[0]) });
  assert.equal((await stream.subscribe(eventsOf(extra))).type, "subscribed");
});

limitTest("pending proposals, of one account and of all", { admin: true }, async (server) => {
  const market = await openMarket(server.admin);
  const [last, ...proposers] = await crowd(server, "proposer", 21);
  const propose = (proposer) =>
    proposer.post(`${market.path}/proposals`, { title: "Aid arrives", probability: 0.4 });
  const [first] = await inParallel(10, () => propose(proposers[0]));
  await assert.rejects(propose(proposers[0]), /10 of your proposals/);
  await inParallel(190, (i) => propose(proposers[1 + (i % 19)]));
  await assert.rejects(propose(last), /200 proposals/);
  await proposers[0].delete(`${market.path}/proposals/${first.id}`);
  await propose(proposers[0]);
});

limitTest("markets of one account on another's question", {}, async (server) => {
  const [author, greedy, other] = await inParallel(3, () => server.signUp());
  const { id } = await author.post("/v1/questions", { title: "Rain" });
  const borrow = (creator) =>
    openMarket(creator, { liquidity: 1, indicators: [{ questionId: id, probability: 0.5 }] });
  await inParallel(50, () => borrow(greedy));
  await assert.rejects(borrow(greedy), { code: "limitReached", field: "indicators[0].questionId" });
  await borrow(other);
  await inParallel(51, () => borrow(author));
});
