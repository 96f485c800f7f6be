import type { Answers, Estimate, NewIndicator, Range, Schema } from "../api/types";
import { axisOf, rangeAround, YES_NO } from "../forecast/answers";
import { asForecast, byScenario } from "../forecast/scenarios";

/**
 * A question that is being written. It keeps what was typed for every shape of market, and holds
 * nothing that was not typed, so defaults follow its answers.
 */
export interface QuestionDraft extends Schema<"NewQuestion"> {
  /** Set for an existing question, whose wording and answers are then only for show. */
  questionId?: string;
  answers: Answers;
  weight?: number;
  estimate?: Estimate;
  byScenario?: (Estimate | undefined)[];
  loading?: number;
  loadings?: (number | undefined)[];
}

/** What a question's odds depend on: the market's kind, and its scenarios or scales. */
export interface Shape extends Schema<"LatentWording"> {
  kind: "continuous" | "classes" | "factors";
  classes?: { name: string; weight: number }[];
  factors?: Schema<"Factor">[];
}

const LOADING_DEFAULT = 0.7;

export const BLANK_QUESTION: QuestionDraft = { answers: YES_NO };

export function blankAnswers(kind: Answers["kind"]): Answers {
  const today = new Date(new Date().setUTCHours(0, 0, 0, 0));
  const blanks: Record<Answers["kind"], Answers> = {
    yesNo: YES_NO,
    numeric: { kind, min: 0, max: 100 },
    date: { kind, min: today.getTime(), max: today.setUTCFullYear(today.getUTCFullYear() + 10) },
    ordered: { kind, levels: ["Low", "Medium", "High"] },
  };
  return blanks[kind];
}

/** `existing` is the question that its `questionId` names. */
export function draftOf(
  indicator: NewIndicator,
  existing?: Schema<"QuestionFacts">,
): QuestionDraft {
  const { probability, range, probabilities, ranges, ...rest } = indicator;
  const { title, criteria, closesAt, answers = YES_NO } = existing ?? indicator;
  const estimate = range ? { range } : probability === undefined ? undefined : { probability };
  const scenarios = byScenario(indicator);
  return {
    ...rest,
    ...{ title, criteria, closesAt, answers, estimate },
    byScenario: scenarios.length > 0 ? scenarios : undefined,
  };
}

function middleRange(answers: Answers): Range {
  const { min = 0, max = 1 } = answers;
  const usable = Number.isFinite(axisOf(answers).valueAt(0.5));
  if (!usable) return { low: min, median: (min + max) / 2, high: max };
  const { low, median, high } = rangeAround(answers, 0.5, 0.3);
  const round = (value: number): number =>
    answers.kind === "date" ? new Date(value).setUTCHours(0, 0, 0, 0) : value;
  return { low: round(low), median: round(median), high: round(high) };
}

/** Its opening odds, overall or in one scenario. */
export function estimateOf(question: QuestionDraft, scenario?: number): Estimate {
  const { answers, estimate } = question;
  const typed = (scenario === undefined ? undefined : question.byScenario?.[scenario]) ?? estimate;
  return (
    typed ?? (answers.kind === "yesNo" ? { probability: 0.5 } : { range: middleRange(answers) })
  );
}

export function loadingOf(question: QuestionDraft): number {
  return question.loading ?? question.loadings?.find(Boolean) ?? LOADING_DEFAULT;
}

export function loadingsOf(question: QuestionDraft, { factors = [] }: Shape): number[] {
  const { loadings = [loadingOf(question)] } = question;
  return factors.map((_, factor) => loadings[factor] ?? 0);
}

/** Changes what a question can resolve to. Odds of another kind no longer mean anything. */
export function withAnswers(question: QuestionDraft, answers: Answers): Partial<QuestionDraft> {
  if (answers.kind === question.answers.kind) return { answers };
  return { answers, estimate: undefined, byScenario: undefined, weight: undefined };
}

function forecastOf(question: QuestionDraft, shape: Shape): Schema<"Forecast"> {
  if (shape.kind === "classes")
    return asForecast((shape.classes ?? []).map((_, scenario) => estimateOf(question, scenario)));
  return shape.kind === "factors"
    ? { ...estimateOf(question), loadings: loadingsOf(question, shape) }
    : { ...estimateOf(question), loading: loadingOf(question) };
}

/** As the API takes it for a market of this shape. An existing question goes by its id alone. */
export function indicatorOf(question: QuestionDraft, shape: Shape): NewIndicator {
  const { questionId, weight, title, criteria, closesAt, externalId, source, answers } = question;
  const terms = questionId
    ? { questionId }
    : { title, criteria, closesAt, externalId, source, answers };
  return { ...terms, weight, ...forecastOf(question, shape) };
}

/** The same without its wording, so that typing a title asks for no new figures. */
export function oddsOf(indicator: NewIndicator): NewIndicator {
  const { title, criteria, closesAt, externalId, source, ...odds } = indicator;
  return odds;
}
