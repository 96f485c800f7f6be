import { spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";

/** Runs a program, and returns whether it succeeded, all its output, and its time. */
export async function capture(program, args, options) {
  const start = Date.now();
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (chunk) => (output += chunk));
  }
  const [status] = await once(child, "close");
  return { ok: status === 0, output, seconds: Math.round((Date.now() - start) / 1000) };
}

/** Calls `work` on every item, on as many at once as there are cores. */
export async function onEveryCore(items, work) {
  const queue = items[Symbol.iterator]();
  const drain = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, drain));
}
