import type { JSX } from "preact";

import type { Answers, Schema } from "../api/types";
import { binsOf, estimateText, outcomeText } from "./answers";

function binRule(answers: Answers): string | undefined {
  const { kind, min = 0, max = 0, levels, closedMin, closedMax } = answers;
  if (kind === "yesNo") return undefined;
  if (levels) return `The answer is one of: ${levels.map((level) => `“${level}”`).join(", ")}.`;
  const tails = [!closedMin && "below", !closedMax && "above"].filter(Boolean).join(" or ");
  return (
    `The answer falls in one of ${binsOf(answers)} steps from ${outcomeText(answers, min)} to ` +
    `${outcomeText(answers, max)}${tails && `, or ${tails} them all`}. A value on a boundary belongs to ` +
    "the step that starts there, and the top value to the last step."
  );
}

export function Rules({
  question,
}: {
  question: Pick<Schema<"QuestionFacts">, "criteria" | "answers">;
}): JSX.Element {
  const rule = binRule(question.answers);
  return (
    <>
      <p class="prose">{question.criteria || "Its creator has given no further criteria."}</p>
      {rule && <p class="aside">{rule}</p>}
    </>
  );
}

interface Props {
  answers: Answers;
  markets: NonNullable<Schema<"Question">["markets"]>;
}

export function OtherPrices({ answers, markets }: Props): JSX.Element {
  return (
    <ul class="pairs">
      {markets.map((market) => (
        <li key={market.marketId}>
          <a href={`/markets/${market.marketId}`}>{market.title}</a>
          <b class="reading">{estimateText(answers, market)}</b>
        </li>
      ))}
    </ul>
  );
}
