import { type LimitText, problemText, questionAt, refusalText } from "./refusal-text";
import type { Schema } from "./types";

/** The server turned a request down, and changed nothing. */
export class Refusal extends Error {
  readonly code: string;
  /** The path of the input at fault, as the page's fields are named. Empty if there is none. */
  readonly field: string;

  constructor(private readonly refused: Schema<"Error">) {
    super(refusalText(refused));
    this.code = refused.code;
    this.field = (refused.details.field ?? "").replace(/\b(move|range)\./g, "");
  }

  /** The position of the question at fault, in a request that lists questions. */
  get question(): number | undefined {
    return questionAt(this.field);
  }

  /** What to say at that input. */
  problem(limitText?: LimitText): string {
    return problemText(this.refused, limitText);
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
