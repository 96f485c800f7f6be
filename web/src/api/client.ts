import createClient from "openapi-fetch";

import type { paths } from "./schema";
import type { Schema } from "./types";

/** The server turned a request down, and changed nothing. */
export class Refusal extends Error {
  readonly code: string;
  /** The position of the question at fault, in a request that lists questions. */
  readonly question: number | undefined;

  constructor({ code, message, details }: Schema<"Error">) {
    super(inPlainWords(message));
    this.code = code;
    const position = /^indicators\[(\d+)]/.exec(details.field ?? "")?.[1];
    this.question = position === undefined ? undefined : Number(position);
  }
}

// Messages open with the path of a request's field, which means little on a page.
function inPlainWords(message: string): string {
  const plain = message
    .replace(/^move\./, "")
    .replace(/^indicators\[(\d+)]\.?/, (_, index: string) => `Question ${String(+index + 1)}: `);
  return plain.charAt(0).toUpperCase() + plain.slice(1) + (/[.?!]$/.test(plain) ? "" : ".");
}

// Another site cannot send this header, so it proves that a write by cookie came from this page.
export const api = createClient<paths>({ headers: { "X-Lavex-Page": "1" } });

/** A call's answer. Throws a `Refusal`, or an error that says the server was not reached. */
export async function answer<T>(call: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const result = await call.catch(() => undefined);
  if (result?.data !== undefined) return result.data;
  const error = result?.error as Partial<Schema<"Error">> | undefined;
  if (error?.code) throw new Refusal(error as Schema<"Error">);
  throw new Error("The server could not be reached. Check your connection.");
}

/** The options of a call on `/…/{id}`. */
export function at(id: string): { params: { path: { id: string } } } {
  return { params: { path: { id } } };
}
