import { sort } from "d3-array";
import type { JSX } from "preact";

import type { Answers, Schema } from "../api/types";
import { AnswerChart } from "../forecast/answer-chart";
import { answerPriceText, axisOf, intervalText, tailsOf } from "../forecast/answers";
import { Tails } from "../forecast/tails";
import { count, percent } from "../lib/format";
import { Notice } from "../ui/notice";
import { estimateOf, type QuestionDraft } from "./question-draft";

/** How a preview says that a question will open. */
export interface Opening {
  answers: Answers;
  view: Schema<"IndicatorView">;
  /** Whether the draft has changed since. */
  stale: boolean;
}

const LISTED_MAX = 8;
const TAIL_MAX = 0.2;
const STEP_MAX = 0.7;

function listText(answers: Answers, distribution: number[]): string {
  const likeliest = sort(distribution.keys(), (place) => -(distribution[place] ?? 0));
  const listed = sort(likeliest.slice(0, LISTED_MAX)).map((place) =>
    answerPriceText(answers, distribution, place),
  );
  const rest = distribution.length - listed.length;
  return listed.join(", ") + (rest > 0 ? `, and no more for ${count(rest, "other")}` : "");
}

/** Says when so much chance falls on one answer that the chart cannot tell forecasts apart. */
function chartAdvice(answers: Answers, distribution: number[]): string | undefined {
  const [hasLower, hasUpper] = tailsOf(answers);
  const beyond = Math.max(hasLower * (distribution[0] ?? 0), hasUpper * (distribution.at(-1) ?? 0));
  if (beyond >= TAIL_MAX)
    return `${percent(beyond)} of the chance lies beyond one end of the chart, where all answers count as one. Widen the chart if it matters how far beyond.`;
  const most = Math.max(...distribution);
  return most >= STEP_MAX
    ? `${percent(most)} of the chance lies in one step, where all answers count as one. Narrow the chart, or add steps.`
    : undefined;
}

/** What the first trader will find. */
export function OpeningOdds(props: Opening & { question: QuestionDraft }): JSX.Element | null {
  const { answers, view, stale, question } = props;
  const { probability, range, distribution } = view;
  if (answers.kind !== question.answers.kind) return null;
  const style = stale ? "opening lagging" : "opening";
  if (answers.levels && distribution)
    return <p class={style}>It opens at {listText(answers, distribution)}.</p>;
  if (!range || !distribution) {
    const isBlend = view.probabilities && probability !== undefined;
    return isBlend ? <p class="aside">It opens at {percent(probability)}.</p> : null;
  }
  // A borrowed question's chart is fixed, and chances that were typed one by one are no surprise.
  const mayAdvise = !question.questionId && !question.source && estimateOf(question, 0).range;
  const advice = mayAdvise && chartAdvice(answers, distribution);
  return (
    <figure class={style}>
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
      {advice && <Notice tone="warn">{advice}</Notice>}
    </figure>
  );
}
