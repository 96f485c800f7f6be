import type { JSX } from "preact";

import type { Answers } from "../api/types";
import { percent } from "../lib/format";
import { axisOf, tailsOf } from "./answers";

/** The chances beyond the open ends of a number's or date's chart. */
export function Tails(props: { answers: Answers; distribution: number[] }): JSX.Element | null {
  const { answers, distribution } = props;
  const [hasLower, hasUpper] = tailsOf(answers).map(Boolean);
  if (!hasLower && !hasUpper) return null;
  const { text } = axisOf(answers);
  const [below, above] = answers.kind === "date" ? ["Before", "After"] : ["Below", "Above"];
  return (
    <p class="aside spread">
      <span>
        {hasLower && `${below} ${text(answers.min ?? 0)}: ${percent(distribution[0] ?? 0)}`}
      </span>
      <span>
        {hasUpper && `${above} ${text(answers.max ?? 0)}: ${percent(distribution.at(-1) ?? 0)}`}
      </span>
    </p>
  );
}
