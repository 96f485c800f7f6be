import { sort } from "d3-array";

import type { Answers, Outcome, Schema } from "../api/types";
import { count, fromNow, measure } from "../lib/format";
import { spanText } from "./shares";

const PRICES_LISTED = 3;

interface Settled {
  answers: Answers;
  status: Schema<"QuestionFacts">["status"];
  outcome?: Outcome;
  /** In a market. */
  settlementPrice?: number[];
}

/** What the shares of a question without a real answer pay. Empty for any other question. */
export function settlementText({ answers, status, outcome, settlementPrice }: Settled): string {
  const { probability, distribution } = typeof outcome === "object" ? outcome : {};
  const given = probability === undefined ? distribution : [1 - probability, probability];
  const prices = settlementPrice ?? given;
  if (!prices) {
    return outcome === "NA" && status === "provisional"
      ? "Shares will be paid at last week’s average price"
      : "";
  }
  const entries = [...prices.entries()];
  const paying =
    answers.kind === "yesNo"
      ? entries.reverse()
      : sort(
          entries.filter(([, price]) => price > 0),
          ([, price]) => -price,
        );
  const listed = paying
    .slice(0, PRICES_LISTED)
    .map(
      ([place, price]) =>
        `${measure(price, 0.001).replace(/0$/, "")} for ${spanText(answers, [place, place])}`,
    );
  const rest = paying.length - listed.length;
  return `A share pays ${listed.join(", ")}${rest > 0 ? `, and no more for ${count(rest, "other answer")}` : ""}`;
}

/** What happens to a question next, or last happened. Empty if there is nothing to say. */
export function statusText({
  status,
  closesAt,
  finalAt,
  resolvedAt,
  resolvedByAdmin,
  corrected,
  dispute,
}: Schema<"QuestionFacts">): string {
  switch (status) {
    case "open":
      return closesAt === undefined ? "" : `Closes ${fromNow(closesAt)}`;
    case "closed":
      return "Waiting for its answer";
    case "provisional": {
      const final = `final ${fromNow(Math.max(finalAt ?? 0, Date.now() + 1000))}`;
      if (dispute) return `Disputed; without a ruling, ${final}`;
      return `${resolvedByAdmin ? "Answered by an admin" : corrected ? "Corrected" : "Can still be corrected"}; ${final}`;
    }
    case "final":
      return resolvedAt === undefined ? "Resolved" : `Resolved ${fromNow(resolvedAt)}`;
  }
}
