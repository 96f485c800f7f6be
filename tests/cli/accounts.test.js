import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { lavex, password, sharedServer, shellOn, signedUpShell, startServer } from "./support.js";

const server = await sharedServer();

test("signing up saves a key that only its owner can read", async () => {
  const shell = await signedUpShell(server);
  assert.equal((await shell.json(["account", "show"])).id, shell.account.id);
  assert.equal(statSync(join(shell.env.XDG_CONFIG_HOME, "lavex/keys.json")).mode & 0o777, 0o600);
});

test("logging in makes a new key, and logging out forgets it", async () => {
  const { id, name } = await server.signUp("ann");
  const shell = shellOn(server);
  await shell.refused(["account", "show"], /lavex account login/);
  assert.equal((await shell.run(["account", "login", name], "wrong password\n")).status, 1);
  await shell.json(["account", "login", name], `${password}\r\n`);
  assert.equal((await shell.json(["account", "show"])).id, id);
  await shell.json(["account", "logout"]);
  await shell.refused(["account", "show"], /sign in/);
});

test("--key stands in for the saved key", async () => {
  const [shell, other] = [await signedUpShell(server), await server.signUp()];
  assert.equal((await shell.json(["account", "show", "--key", other.apiKey])).id, other.id);
});

test("a saved key goes to no other server, and a stopped server is named", async () => {
  const shell = await signedUpShell(server);
  const other = await startServer();
  await shell.refused(["account", "show", "--server", other.url], /sign in, or send/);
  await other.stop();
  await shell.refused(
    ["market", "show", "--server", other.url],
    new RegExp(`no answer from ${other.url}`),
  );
});

test("every command has help, and a mistyped flag is refused", async () => {
  const listed = (help) =>
    [...help.split("Subcommands:")[1].matchAll(/^ {2}(\w+)/gm)].map((m) => m[1]);
  const commands = listed((await lavex(["--help"])).stdout).map((name) => [name]);
  assert.ok(commands.length >= 8);
  for (const command of commands) {
    const { status, stdout } = await lavex([...command, "--help"]);
    assert.equal(status, 0);
    assert.match(stdout, /Usage:/);
    if (stdout.includes("Subcommands:"))
      commands.push(...listed(stdout).map((name) => [...command, name]));
  }
  const mistyped = await lavex(["bet", "1", "--mean", "1", "--dryrun"]);
  assert.equal(mistyped.status, 2);
  assert.match(mistyped.stderr, /--dryrun/);
});
