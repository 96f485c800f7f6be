import createClient from "openapi-fetch";

import { isFailure, Refusal } from "./errors";
import type { paths } from "./schema";
import type { Schema } from "./types";
import { send } from "./writes";

export const api = createClient<paths>({
  // Another site cannot send this header, so it proves that a write by cookie came from this page.
  headers: { "X-Lavex-Page": "1" },
  fetch: send,
});

/**
 * A call's answer. Throws a `Refusal`. Without an answer a write throws `Unconfirmed` or
 * `AlreadyDone`, and a read an error that says the server was not reached.
 */
export async function answer<T>(call: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const result = await call.catch((error: unknown) => {
    if (!isFailure(error)) throw error;
  });
  if (result?.data !== undefined) return result.data;
  const error = result?.error as Partial<Schema<"Error">> | undefined;
  if (error?.code) throw new Refusal(error as Schema<"Error">);
  throw new Error("The server could not be reached. Check your connection.");
}

/** The options of a call on `/…/{id}`. */
export function at(id: string): { params: { path: { id: string } } } {
  return { params: { path: { id } } };
}
