import { useRef } from "preact/hooks";

import { answer, api } from "../api/client";
import type { NewMarket, Schema } from "../api/types";
import { useLoad } from "../lib/use-load";
import type { Opening } from "./opening";
import type { QuestionDraft } from "./question-draft";

interface Previewed {
  /** The latest figures. They stay through a refusal, so that the page does not jump. */
  figures?: Schema<"MarketPreview">;
  /** Whether they, or the error, are those of this very request. */
  current: boolean;
  error?: Error;
  reload: () => void;
  openingOf: (index: number) => Opening | undefined;
}

/** What opening a market of these `questions` would come to. */
export function usePreview(body: NewMarket | undefined, questions: QuestionDraft[]): Previewed {
  const { value, error, current, reload } = useLoad(
    body &&
      (async () => ({
        questions,
        figures: await answer(api.POST("/v1/market-previews", { body })),
      })),
    [JSON.stringify(body)],
  );
  const latest = useRef(value);
  latest.current = body && (value ?? latest.current);
  const last = latest.current;
  const openingOf = (index: number): Opening | undefined => {
    const [view, question] = [last?.figures.indicators[index], last?.questions[index]];
    const mayHaveShifted = questions.length < (last?.questions.length ?? 0);
    if (!view || !question || mayHaveShifted) return undefined;
    return { view, answers: question.answers, stale: !current || !value };
  };
  return { figures: last?.figures, current, error, reload, openingOf };
}
