// Calls a running server's API.
import { setTimeout as sleep } from "node:timers/promises";

/** An answer other than 200. Check it with `assert.rejects(call, {status, code, field})`. */
export class Refused extends Error {
  constructor(method, path, { status, body }) {
    super(`${method} ${path} answered ${status}: ${body?.message ?? body}`);
    Object.assign(this, { status, code: body?.code, field: body?.details?.field, body });
  }
}

export class Client {
  /** `server` has a `url`, and may have `onAnswer({method, path, status, body})` to see every answer. */
  constructor(server, account = {}) {
    Object.assign(this, account, { server });
  }

  /** Returns `{status, headers, body}` whatever the status. A string or buffer is sent as it is. */
  async request(method, path, body, headers = {}) {
    const raw = typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(this.server.url + path, {
      method,
      headers: {
        ...(body !== undefined && { "Content-Type": "application/json" }),
        ...(this.apiKey && { Authorization: `Key ${this.apiKey}` }),
        ...headers,
      },
      body: raw ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    });
    const content = await response.text();
    const isJson = content && response.headers.get("content-type")?.includes("json");
    const answer = {
      status: response.status,
      headers: response.headers,
      body: isJson ? JSON.parse(content) : content,
    };
    this.server.onAnswer?.({ method, path, ...answer });
    return answer;
  }

  /** Returns the answer's body, or throws `Refused`. */
  async call(method, path, body, headers) {
    const answer = await this.request(method, path, body, headers);
    if (answer.status !== 200) throw new Refused(method, path, answer);
    return answer.body;
  }

  get = (path, headers) => this.call("GET", path, undefined, headers);
  post = (path, body = {}, headers = {}) => this.call("POST", path, body, headers);
  patch = (path, body, headers) => this.call("PATCH", path, body, headers);
  delete = (path, headers) => this.call("DELETE", path, undefined, headers);

  /** Every item of a paged list. */
  async all(path) {
    const items = [];
    const joint = path.includes("?") ? "&" : "?";
    for (let page = await this.get(path); ;) {
      items.push(...page.items);
      if (!page.nextCursor) return items;
      page = await this.get(`${path}${joint}cursor=${encodeURIComponent(page.nextCursor)}`);
    }
  }

  async balance() {
    return (await this.get("/v1/me")).balance;
  }
}

/** Credits as whole millionths, in which sums are exact. */
export const micros = (credits) => Math.round(credits * 1e6);

/** Polls `check` until it returns something truthy, and returns that. */
export async function eventually(check, { timeoutMs = 30_000 } = {}) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Still not true after ${timeoutMs} ms: ${check}`);
}
