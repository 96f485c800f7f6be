// Each stated limit, on servers whose memory is watched.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { bet, drag, eventually, inParallel, openMarket, password, startApi } from "./harness.js";

const memoryBytesMax = 512 << 20;
const page = { "X-Lavex-Page": "1" };

function limitTest(name, options, run) {
  test(name, { timeout: 240_000 }, async (t) => {
    const server = await startApi(options);
    t.after(() => server.stop("SIGKILL"));
    await run(server);
    await eventually(() => server.anonymous.get("/healthz").catch(() => false));
    const peakKilobytes = /VmHWM:\s*(\d+)/.exec(
      readFileSync(`/proc/${server.pid}/status`, "utf8"),
    )[1];
    // A sanitizer's own memory would count too.
    if (!process.env.LAVEX_SANITIZERS)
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
