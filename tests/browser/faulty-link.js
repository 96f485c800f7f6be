// A loopback proxy that passes every request on, and can lose the server's answers to writes.
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";

function answerWith(status, type, body) {
  return (response) => response.writeHead(status, { "Content-Type": type }).end(body);
}

const refusal = (status, code) =>
  answerWith(status, "application/json", JSON.stringify({ code, message: code, details: {} }));

/** What the browser gets in place of the server's answer. */
export const LOSSES = {
  "the connection is reset": (response) => response.destroy(),
  "the answer is cut short": (response, { statusCode, headers }, body) =>
    response.writeHead(statusCode, headers).write(body.subarray(0, 5), () => response.destroy()),
  "a gateway times out": answerWith(504, "text/html", "<h1>Gateway Timeout</h1>"),
  "the database fails as it commits": refusal(503, "storageUnavailable"),
};
export const [reset, cutShort] = Object.values(LOSSES);
export const throttled = refusal(429, "rateLimited");
export const withheld = () => {};

/**
 * `link.lose(route, ...losses)` loses the next answers on a route such as "POST /v1/markets", one
 * for each loss. Dry runs are spared. `link.keys` has the key of each request on that route.
 */
export async function openLink(server) {
  const { hostname: host, port } = new URL(server.url);
  const sockets = new Set();
  let plan = {};
  const link = {
    keys: [],
    lose(route, ...losses) {
      plan = { route, losses };
      link.keys = [];
    },
    close() {
      for (const socket of sockets) socket.destroy();
      proxy.close();
    },
  };
  const pass = async (request, response) => {
    const { method, url: path, headers } = request;
    const sent = await buffer(request);
    const planned = plan.route === `${method} ${path}` && !sent.includes('"dryRun":true');
    const loss = planned && plan.losses.shift();
    const { keys } = link;
    const [answer] = await once(
      forward({ host, port, method, path, headers, agent: false }).end(sent),
      "response",
    );
    const body = await buffer(answer);
    if (planned) keys.push(headers["idempotency-key"]);
    // Chromium repeats a request by itself if a connection that it has used before is reset.
    answer.headers.connection = "close";
    response.shouldKeepAlive = false;
    if (loss) loss(response, answer, body);
    else response.writeHead(answer.statusCode, answer.headers).end(body);
  };
  const proxy = createServer((request, response) => {
    pass(request, response).catch(() => response.destroy());
  });
  proxy.on("connection", (socket) => sockets.add(socket));
  proxy.on("upgrade", ({ url, headers }, socket) => {
    const upstream = connect(port, host);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    sockets.add(upstream);
    upstream.on("error", () => socket.destroy());
    socket.on("error", () => upstream.destroy());
    socket.pipe(upstream).pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return Object.assign(link, { url: `http://127.0.0.1:${proxy.address().port}` });
}
