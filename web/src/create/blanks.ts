import type { Answers, NewIndicator, NewMarket } from "../api/types";
import { axisOf, rangeAround, YES_NO } from "../forecast/answers";
import { asForecast } from "../forecast/scenarios";

export type LatentPlan = NonNullable<NewMarket["latent"]>;

const LOADING_DEFAULT = 0.7;

export function blankAnswers(kind: Answers["kind"]): Answers {
  const year = new Date().getUTCFullYear();
  const blanks: Record<Answers["kind"], Answers> = {
    yesNo: YES_NO,
    numeric: { kind, min: 0, max: 100 },
    date: { kind, min: Date.UTC(year, 0), max: Date.UTC(year + 10, 0) },
    ordered: { kind, levels: ["Low", "Medium", "High"] },
  };
  return blanks[kind];
}

/** The question with exactly the odds that this kind of market needs, keeping those that it has. */
export function fitted(question: NewIndicator, latent: LatentPlan): NewIndicator {
  const { probability, range, loading, loadings, probabilities, ranges, ...facts } = question;
  const answers = question.answers ?? YES_NO;
  const estimate = (scenario: number) =>
    answers.kind === "yesNo"
      ? { probability: probabilities?.[scenario] ?? probability ?? 0.5 }
      : { range: ranges?.[scenario] ?? range ?? middling(answers) };
  if (latent.kind === "classes")
    return { ...facts, ...asForecast((latent.classes ?? []).map((_, index) => estimate(index))) };
  if (latent.kind === "factors") {
    const own = loadings ?? [loading ?? LOADING_DEFAULT];
    return {
      ...facts,
      ...estimate(0),
      loadings: latent.factors?.map((_, factor) => own[factor] ?? 0),
    };
  }
  return { ...facts, ...estimate(0), loading: loading ?? LOADING_DEFAULT };
}

function middling(answers: Answers): NonNullable<NewIndicator["range"]> {
  const { min = 0, max = 1 } = answers;
  const usable = Number.isFinite(axisOf(answers).valueAt(0.5));
  return usable ? rangeAround(answers, 0.5, 0.3) : { low: min, median: (min + max) / 2, high: max };
}

/** Changes what a question can resolve to. Its old odds no longer mean anything. */
export function withAnswers(answers: Answers, latent: LatentPlan): Partial<NewIndicator> {
  const cleared = {
    probability: undefined,
    range: undefined,
    probabilities: undefined,
    ranges: undefined,
  };
  const { loading, loadings, ...odds } = fitted({ answers }, latent);
  return { ...cleared, ...odds };
}

/** As the API takes it: an existing question goes by its id alone. */
export function asRequest(question: NewIndicator): NewIndicator {
  const { title, criteria, closesAt, answers, source, ...odds } = question;
  if (question.questionId) return odds;
  const levels = answers?.levels?.map((level) => level.trim()).filter(Boolean);
  return { title, criteria, closesAt, source, answers: answers && { ...answers, levels }, ...odds };
}
