// A real `lavex serve` on a free loopback port.
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { Client } from "./client.js";
import { lavexJson, scratchFolder, spawnLavex } from "./command.js";

export const password = "correct horse battery";

class Server {
  #child;
  #accounts = 0;
  /** All that the server has written to standard error. */
  log = "";
  anonymous = new Client(this);

  constructor(db, flags, { env, cap }) {
    Object.assign(this, { db, flags, env, cap });
  }

  get pid() {
    return this.#child.pid;
  }

  /** Starts it, on the same port as before if it has run already. */
  async start() {
    const port = this.url ? new URL(this.url).port : 0;
    const child = spawnLavex(["serve", "--db", this.db, "--port", port, ...this.flags], {
      env: this.env,
      cap: this.cap,
    });
    this.#child = child;
    child.stderr.on("data", (chunk) => (this.log += chunk));
    this.url = await new Promise((resolve, reject) => {
      createInterface(child.stdout).on("line", (line) => {
        const url = /listening on (http:\S+)/i.exec(line)?.[1];
        if (url) resolve(url);
      });
      child.on("error", reject);
      child.on("close", (status) => reject(new Error(`serve ended with ${status}: ${this.log}`)));
    });
  }

  /** Stops it, and returns its exit status. Pass "SIGKILL" for a crash. */
  async stop(signal = "SIGTERM") {
    const child = this.#child;
    if (child.exitCode === null && child.signalCode === null) {
      child.kill(signal);
      await once(child, "close");
    }
    return child.exitCode;
  }

  async restart(signal) {
    await this.stop(signal);
    await this.start();
  }

  /** A client for a new account, with its `id`, `name` and `apiKey`. */
  async signUp(name = `trader${++this.#accounts}`) {
    const { id, apiKey } = await this.anonymous.post("/v1/accounts", { name, password });
    return new Client(this, { id, name, apiKey });
  }
}

/**
 * Starts a server on a new database, with no grace period and no rate limits unless asked.
 * With `admin`, `server.admin` is an admin's client. Stop it with `after(() => server.stop())`.
 */
export async function startServer(options = {}) {
  const { db = join(scratchFolder(), "lavex.db"), grace = 0, grant, flags = [] } = options;
  const all = ["--grace", grace, ...flags];
  if (grant !== undefined) all.push("--grant", grant);
  if (!options.rateLimit) all.push("--no-rate-limit");
  const server = new Server(db, all, options);
  await server.start();
  if (options.admin) {
    const { id, apiKey } = await lavexJson(["admin", "admin", "--db", db]);
    server.admin = new Client(server, { id, name: "admin", apiKey });
  }
  return server;
}
