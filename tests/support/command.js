// Runs the `lavex` command, and gives tests their files.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
export const binary = resolve(checkout, process.env.LAVEX_BIN ?? "build/lavex");

const scratchRoot = mkdtempSync(join(tmpdir(), "lavex-test-"));
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratchRoot, { recursive: true, force: true });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

/** A new folder that is removed when the tests end. */
export const scratchFolder = () => mkdtempSync(join(scratchRoot, "t"));

/** Writes a file in a new scratch folder, and returns its path. */
export function scratchFile(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** A public data file beside the checkout. Pass `skip` to `test`: it is set if the file is absent. */
export function publicData(name) {
  const path = resolve(checkout, "../shared/data", name);
  return { path, skip: !existsSync(path) && `${name} is absent` };
}

/**
 * Starts `lavex` without the user's own settings. It is killed when the tests end. With `cap`, the
 * kernel refuses it more than `memoryBytes` of heap and stacks, and kills it after `cpuSeconds`.
 * `wrapper` is a command that runs it, such as `prlimit` with its flags.
 */
export function spawnLavex(args, { env, cap, wrapper = [], ...options } = {}) {
  const capped = cap ? ["prlimit", `--data=${cap.memoryBytes}`, `--cpu=${cap.cpuSeconds}`] : [];
  const [program, ...words] = [...wrapper, ...capped, binary, ...args.map(String)];
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("LAVEX_"));
  const child = spawn(program, words, {
    env: { ...Object.fromEntries(inherited), XDG_CONFIG_HOME: scratchFolder(), ...env },
    ...options,
  });
  children.add(child);
  child.on("exit", () => children.delete(child));
  return child;
}

/** Runs `lavex` to its end, and returns `{status, stdout, stderr}`. */
export async function lavex(args, { input = "", ...options } = {}) {
  const child = spawnLavex(args, { timeout: 120_000, ...options });
  // The command may end without reading its input.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr };
}

/** Runs `lavex ... --json`, and returns what it printed. Throws if it failed. */
export async function lavexJson(args, options) {
  const { status, stdout, stderr } = await lavex([...args, "--json"], options);
  if (status !== 0) throw new Error(`lavex ${args.join(" ")} ended with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
