import type { Answers, Estimate, NewIndicator, Range, Schema } from "../api/types";
import { axisOf, binsOf, rangeAt, tailsOf, YES_NO } from "../forecast/answers";
import { asForecast, byScenario } from "../forecast/scenarios";
import { lastAnswerOf } from "../forecast/shares";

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
const BINS_MAX = 200;

export const BLANK_QUESTION: QuestionDraft = { answers: YES_NO };

export function blankAnswers(kind: Answers["kind"]): Answers {
  const today = new Date(new Date().setUTCHours(0, 0, 0, 0));
  const blanks: Record<Answers["kind"], Answers> = {
    yesNo: YES_NO,
    choice: { kind, levels: [] },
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
  const { probability, range, distribution, probabilities, ranges, distributions, ...rest } =
    indicator;
  const { title, criteria, closesAt, answers = YES_NO } = existing ?? indicator;
  const [estimate] = [{ distribution }, { range }, { probability }].filter(
    (form) => Object.values(form)[0] !== undefined,
  );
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
  const { low, median, high } = rangeAt(answers, 0.2, 0.5, 0.8);
  const round = (value: number): number =>
    answers.kind === "date" ? new Date(value).setUTCHours(0, 0, 0, 0) : value;
  return { low: round(low), median: round(median), high: round(high) };
}

/** Whether its answers can be listed yet. While they are being typed they may make no sense. */
export function isListable(answers: Answers): boolean {
  const { levels, min = NaN, max = NaN, scale } = answers;
  const bins = binsOf(answers);
  const hasAxis = levels !== undefined || (min < max && (scale !== "log" || min > 0));
  return hasAxis && Number.isInteger(bins) && bins >= 1 && bins <= BINS_MAX;
}

export function evenOdds(answers: Answers): Estimate {
  const count = isListable(answers) ? lastAnswerOf(answers) + 1 : 0;
  return { distribution: Array<number>(count).fill(1 / count) };
}

export function middleOdds(answers: Answers): Estimate {
  return { range: middleRange(answers) };
}

/** Its opening odds, overall or in one scenario. Every scenario's take the same form. */
export function estimateOf(question: QuestionDraft, scenario?: number): Estimate {
  const { answers, estimate } = question;
  const scenarios = scenario === undefined ? [] : (question.byScenario ?? []);
  const typed = scenarios[scenario ?? 0] ?? estimate;
  if (answers.kind === "yesNo") return typed ?? { probability: 0.5 };
  const form = scenarios.find(Boolean) ?? estimate;
  if (form ? form.range : !answers.levels) return typed?.range ? typed : middleOdds(answers);
  return typed?.distribution?.length === lastAnswerOf(answers) + 1 ? typed : evenOdds(answers);
}

/** A list's order means nothing until its creator says so, so a choice starts with no link. */
export function loadingOf({ answers, loading, loadings }: QuestionDraft): number {
  return loading ?? loadings?.find(Boolean) ?? (answers.kind === "choice" ? 0 : LOADING_DEFAULT);
}

export function loadingsOf(question: QuestionDraft, { factors = [] }: Shape): number[] {
  const { loadings = [loadingOf(question)] } = question;
  return factors.map((_, factor) => loadings[factor] ?? 0);
}

/** Keeps each chance with its answer as names are added or moved, and as ends are closed. */
function carried(chances: number[], before: Answers, after: Answers): number[] {
  const [old, names] = [before.levels, after.levels];
  if (old && names) {
    // A line that is being retyped keeps its chance.
    const isRenamed = (place: number) =>
      old.length === names.length && !names.includes(old[place] ?? "");
    return names.map(
      (name, place) => chances[old.indexOf(name)] ?? (isRenamed(place) ? chances[place] : 0) ?? 0,
    );
  }
  const [[hadLower, hadUpper], [hasLower, hasUpper]] = [tailsOf(before), tailsOf(after)];
  const kept = chances.slice(hadLower > hasLower ? 1 : 0, hadUpper > hasUpper ? -1 : undefined);
  return [...(hasLower > hadLower ? [0] : []), ...kept, ...(hasUpper > hadUpper ? [0] : [])];
}

/** Changes what a question can resolve to. Odds of another kind no longer mean anything. */
export function withAnswers(question: QuestionDraft, answers: Answers): Partial<QuestionDraft> {
  if (answers.kind !== question.answers.kind)
    return { answers, estimate: undefined, byScenario: undefined, weight: undefined };
  const carry = (estimate?: Estimate): Estimate | undefined =>
    estimate?.distribution
      ? { distribution: carried(estimate.distribution, question.answers, answers) }
      : estimate;
  return {
    answers,
    estimate: carry(question.estimate),
    byScenario: question.byScenario?.map(carry),
  };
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
