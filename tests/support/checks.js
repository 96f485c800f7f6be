// Assertions that tests of every kind make.
import assert from "node:assert/strict";

import { lavexJson } from "./command.js";

export function assertNear(actual, expected, tolerance = 1e-8, what = "the value") {
  assert.ok(
    Math.abs(actual - expected) <= tolerance,
    `${what} is ${actual}, not within ${tolerance} of ${expected}`,
  );
}

/** Asserts that `lavex verify` finds no fault in the server's database. */
export async function assertVerified(server) {
  assert.deepEqual((await lavexJson(["verify", "--db", server.db])).faults, []);
}
