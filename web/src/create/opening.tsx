import type { JSX } from "preact";

import type { Answers, Schema } from "../api/types";
import { AnswerChart } from "../forecast/answer-chart";
import { axisOf, intervalText } from "../forecast/answers";
import { Tails } from "../forecast/tails";
import { percent } from "../lib/format";
import type { QuestionDraft } from "./question-draft";

/** How a preview says that a question will open. */
export interface Opening {
  answers: Answers;
  view: Schema<"IndicatorView">;
  /** Whether the draft has changed since. */
  stale: boolean;
}

/** What the first trader will find. */
export function OpeningOdds(props: Opening & { question: QuestionDraft }): JSX.Element | null {
  const { answers, view, stale, question } = props;
  const { probability, range, distribution } = view;
  if (answers.kind !== question.answers.kind) return null;
  if (!range || !distribution) {
    const isBlend = view.probabilities && probability !== undefined;
    return isBlend ? <p class="aside">It opens at {percent(probability)}.</p> : null;
  }
  return (
    <figure class={stale ? "opening lagging" : "opening"}>
      <figcaption>
        It opens at about <b>{axisOf(answers).text(range.median)}</b>, and 8 times in 10 from{" "}
        <b>{intervalText(answers, range)}</b>.
      </figcaption>
      <AnswerChart
        label="How likely each answer will be at the opening"
        {...{ answers, height: 76 }}
        layers={[{ tone: "market", values: distribution }]}
      />
      <Tails {...{ answers, distribution }} />
    </figure>
  );
}
