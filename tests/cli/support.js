// A server, and people who use it from the shell.
import assert from "node:assert/strict";
import { after } from "node:test";

import { lavex, lavexJson, password, scratchFolder, startServer } from "../support/index.js";

export * from "../support/index.js";

export async function sharedServer(options) {
  const server = await startServer(options);
  after(() => server.stop());
  return server;
}

/** Runs commands with one person's own settings folder. */
export function shellOn(server) {
  const env = { LAVEX_URL: server.url, XDG_CONFIG_HOME: scratchFolder() };
  return {
    env,
    run: (args, input) => lavex(args, { env, input }),
    json: (args, input) => lavexJson(args, { env, input }),
    refused: (args, pattern) => assertRefused(args, pattern, { env }),
  };
}

let people = 0;

export async function signedUpShell(server) {
  const shell = shellOn(server);
  const account = await shell.json(["account", "create", `shell${++people}`], `${password}\n`);
  return { ...shell, account };
}

export async function assertRefused(args, pattern, options) {
  const { status, stdout, stderr } = await lavex(args, options);
  assert.match(stderr, pattern);
  assert.equal(status, 1);
  assert.equal(stdout, "");
}
