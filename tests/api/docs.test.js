// Runs the commands and requests in the docs: each page's `sh` blocks in order, in one shell.
//
// A `json` block right after one must match part of its output. A comment above a block changes that:
//   <!-- run by: PATH -->  another test or script runs it
//   <!-- file: NAME -->    it is a file that later commands read
//   <!-- stream -->        its lines are sent on the stream
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import {
  binary,
  checkout,
  lavexJson,
  listen,
  openMarket,
  scratchFolder,
  startApi,
} from "./harness.js";
import { binaryMarket, startManifold } from "./manifold-mock.js";

const manifold = await startManifold();
manifold.add(binaryMarket({ slug: "ferry-by-may" }));
const divider = "--- end of block ---";

// A server is started on a free port and stopped again.
const prelude = `set -euo pipefail
curl() { command curl --noproxy '*' --show-error --fail-with-body "$@"; }
lavex() {
  case "$1 \${2:-}" in
    *--help) "$BINARY" "$@" ;;
    serve*) coproc { exec "$BINARY" "$@" --port 0; }; grep -q listening <&"\${COPROC[0]}"; kill $!; wait $! ;;
    *) "$BINARY" "$@" ;;
  esac
}
`;

function blocksOf(page) {
  const fenced =
    /(?:^<!-- (run by|file|stream):? ?(.*?) -->\n+)?^```(\w*)\n([^]*?)^```$(?=(?:\n+```json\n([^]*?)^```)?)/gm;
  return [...readFileSync(join(checkout, page), "utf8").matchAll(fenced)].map(
    ([, mark, path, language, text, shown]) => ({ mark, path, language, text, shown }),
  );
}

// Numbers match to the digits shown, and a string that ends in "…" by its start.
function assertShows(actual, shown, where) {
  if (typeof shown === "object") {
    for (const [key, inner] of Object.entries(shown))
      assertShows(actual?.[key], inner, `${where}.${key}`);
  } else if (typeof shown === "number") {
    assert.equal(Number(actual?.toFixed(String(shown).split(".")[1]?.length ?? 6)), shown, where);
  } else if (String(shown).endsWith("…")) {
    assert.ok(actual?.startsWith(shown.slice(0, -1)), where);
  } else {
    assert.equal(actual, shown, where);
  }
}

async function runCommands(server, folder, commands) {
  const script = commands
    .map(({ text }) => `${text}echo "${divider}"\n`)
    .join("")
    .replaceAll("http://127.0.0.1:8080", server.url)
    .replaceAll("https://api.manifold.markets", manifold.url)
    .replace(/(?:\.\/)?build\/lavex /g, "lavex ");
  // A market's page on Manifold is only ever a name, which the server looks up in the mock.
  assert.doesNotMatch(
    script,
    /--host|:\/\/(?!127\.0\.0\.1:|manifold\.markets\/)/,
    "a command would leave this machine",
  );
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    BINARY: binary,
    LAVEX_URL: server.url,
    ADMIN_KEY: server.admin.apiKey,
  };
  const { stdout } = await promisify(execFile)("bash", ["-c", prelude + script], {
    cwd: folder,
    env,
    timeout: 120_000,
    maxBuffer: 1 << 26,
  }).catch((error) =>
    assert.fail(
      `${commands[error.stdout.split(divider).length - 1]?.text}\n${error.stderr}${error.stdout.slice(-300)}`,
    ),
  );
  const outputs = stdout.split(divider);
  for (const [i, { shown }] of commands.entries()) {
    if (shown) assertShows(JSON.parse(outputs[i]), JSON.parse(shown), "the output");
  }
}

async function sendOnStream(server, lines) {
  const { id } = await openMarket(server.admin);
  const stream = await listen(server, { Authorization: `Key ${server.admin.apiKey}` });
  for (const line of lines.trim().split("\n")) stream.socket.send(line.replace("MARKET", id));
  stream.send({ type: "subscribe", channel: "events" });
  for (
    let message;
    message?.channel !== "events" || message.marketId;
    message = await stream.next()
  ) {
    assert.notEqual(message?.type, "error");
  }
  stream.socket.terminate();
}

const docs = readdirSync(join(checkout, "docs"), { recursive: true }).map((name) => `docs/${name}`);
for (const page of ["README.md", ...docs].filter((name) => name.endsWith(".md"))) {
  const blocks = blocksOf(page);
  const commands = blocks.filter(
    ({ mark, language }) => !mark && ["sh", "bash", "shell", "console"].includes(language),
  );
  if (commands.length === 0 && !blocks.some(({ mark }) => mark)) continue;
  test(page, async (t) => {
    // Only an answer in its grace period can be disputed.
    const grace = commands.some(({ text }) => text.includes("/disputes")) ? 3600 : 0;
    const server = await startApi({ admin: true, grace, flags: ["--manifold-url", manifold.url] });
    t.after(() => server.stop());
    const folder = scratchFolder();
    for (const name of ["examples", "schema"])
      symlinkSync(join(checkout, name), join(folder, name));
    // An exchange that no server holds, for the commands that work on a database.
    await lavexJson(["admin", "operator", "--db", join(folder, "lavex.db"), "--create"]);
    for (const { mark, path, text } of blocks) {
      if (mark === "run by") assert.ok(existsSync(join(checkout, path)), `${path} does not exist`);
      if (mark === "file") writeFileSync(join(folder, path), text);
    }
    await runCommands(server, folder, commands);
    for (const { text } of blocks.filter(({ mark }) => mark === "stream"))
      await sendOnStream(server, text);
  });
}
