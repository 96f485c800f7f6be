import { createHash, randomInt } from "node:crypto";

/** LAVEX_SEED replays the seed that a failure printed. */
export const seed = Number(process.env.LAVEX_SEED ?? randomInt(1_000_000));

/** Numbers in [0, 1) that depend on the seed and `name` alone, however other streams are drawn on. */
export function randomStream(name) {
  let drawn = 0;
  return () =>
    createHash("sha256").update(`${seed} ${name} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}
