import type { Schema } from "../api/types";
import { fromNow } from "../lib/format";

/** What happens to a question next, or last happened. Empty if there is nothing to say. */
export function statusText({
  status,
  closesAt,
  finalAt,
  resolvedAt,
  resolvedByAdmin,
}: Schema<"QuestionFacts">): string {
  switch (status) {
    case "open":
      return closesAt === undefined ? "" : `Closes ${fromNow(closesAt)}`;
    case "closed":
      return "Waiting for its answer";
    case "provisional":
      return `${resolvedByAdmin ? "Answered by an admin" : "Can still be corrected"}; final ${fromNow(Math.max(finalAt ?? 0, Date.now() + 1000))}`;
    case "final":
      return resolvedAt === undefined ? "Resolved" : `Resolved ${fromNow(resolvedAt)}`;
  }
}
