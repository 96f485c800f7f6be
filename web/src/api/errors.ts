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

/** A write may or may not have been made. It must never be shown as a failure. */
export class Unconfirmed extends Error {
  constructor(lastRefusal?: Refusal) {
    const reason = lastRefusal ? ` The server now says: ${lastRefusal.message}` : "";
    super(`No confirmation came, so this may have gone through. It is safe to try again.${reason}`);
  }
}

/** A write was held back, because the unconfirmed one before it turns out to have been made. */
export class AlreadyDone extends Error {
  constructor() {
    super("Your earlier try did go through, so this one was not carried out.");
  }
}

export function isRefusal(error: unknown, code: Schema<"ErrorCode">): boolean {
  return error instanceof Refusal && error.code === code;
}

/** Whether it is certain that what was asked for did not happen. */
export function isFailure(error: unknown): boolean {
  return !(error instanceof Unconfirmed || error instanceof AlreadyDone);
}

// Messages open with the path of a request's field, which means little on a page.
function inPlainWords(message: string): string {
  const plain = message
    .replace(/^move\./, "")
    .replace(/^indicators\[(\d+)]\.?/, (_, index: string) => `Question ${String(+index + 1)}: `);
  return plain.charAt(0).toUpperCase() + plain.slice(1) + (/[.?!]$/.test(plain) ? "" : ".");
}
