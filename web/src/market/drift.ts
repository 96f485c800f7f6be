import { cumsum, max, zip } from "d3-array";

import type { Answers, Estimate, Market, Schema } from "../api/types";
import { axisOf, halfWidthOf } from "../forecast/answers";
import { byScenario } from "../forecast/scenarios";

/** One percentage point. */
const DRIFT_MAX = 0.01;
/** Of the bet's own move, so that no drift can turn a small bet around. */
const DRIFT_SHARE_MAX = 0.25;
/** The normal density at its peak. It turns a shift in standard deviations into a probability. */
const PEAK_DENSITY = 0.4;

type Figures = (number | undefined)[];

/** Figures that either side lacks are left out. */
function gaps(from: Figures = [], to: Figures = []): number[] {
  return from.flatMap((was, index) => {
    const now = to[index];
    return was === undefined || now === undefined ? [] : Math.abs(now - was);
  });
}

function spreadGaps(from: { mean?: number; sd?: number }, to: typeof from = {}): number[] {
  return gaps([from.mean, from.sd], [to.mean, to.sd]).map(
    (gap) => (PEAK_DENSITY * gap) / (from.sd ?? 1),
  );
}

function latentGaps(from: Schema<"LatentView">, to: Schema<"LatentView">): number[] {
  const weights = ({ classes }: typeof from) => classes?.map(({ weight }) => weight);
  return [
    ...spreadGaps(from, to),
    ...(from.factors ?? []).flatMap((factor, index) => spreadGaps(factor, to.factors?.[index])),
    ...gaps(from.correlations, to.correlations),
    ...gaps(weights(from), weights(to)),
  ];
}

function estimateGaps(answers: Answers, from: Estimate, to: Estimate): number[] {
  if (answers.kind === "choice") return gaps(from.distribution, to.distribution);
  if (!from.range || !to.range) return gaps([from.probability], [to.probability]);
  const shares = ({ low, median, high }: Schema<"Range">) =>
    [low, median, high].map(axisOf(answers).shareOf);
  // From the median to either end lies 40% of the probability.
  const density = 0.4 / halfWidthOf(answers, from.range);
  return gaps(shares(from.range), shares(to.range)).map((gap) => gap * density);
}

function indicatorGaps(from: Schema<"Indicator">, to: Schema<"IndicatorView"> = {}): number[] {
  const estimates = (view: typeof to): Estimate[] => [view, ...byScenario(view)];
  const cumulative = ({ distribution = [] }: typeof to) => [...cumsum(distribution)];
  return [
    ...zip(estimates(from), estimates(to)).flatMap(([was = {}, now = {}]) =>
      estimateGaps(from.answers, was, now),
    ),
    ...gaps(cumulative(from), cumulative(to)),
    ...gaps(from.loadings ?? [from.loading], to.loadings ?? [to.loading]),
  ];
}

/** The largest change in any figure of the market, on the scale of a probability. */
function distance(from: Market, to: Schema<"View">): number {
  const changes = from.indicators.flatMap((was, index) => indicatorGaps(was, to.indicators[index]));
  return max([...latentGaps(from.latent, to.latent), ...changes]) ?? 0;
}

/** What a bet is on: the scenarios, and the first `count` questions. Later ones show in its stake. */
function subjectOf({ latent, indicators }: Market, count: number): string {
  const questions = indicators
    .slice(0, count)
    .map(({ title, criteria, status }) => [title, criteria, status]);
  return JSON.stringify([latent.classes?.length, questions]);
}

/**
 * Whether a bet quoted as moving the market `from` one state `to` another is the same bet `now`.
 * A move names where it ends, so its stake and its end say nothing of which way it goes.
 */
export function isSameBet(from: Market, to: Schema<"View">, now: Market): boolean {
  if (now.version === from.version && now.edition === from.edition) return true;
  const driftMax = Math.min(DRIFT_MAX, DRIFT_SHARE_MAX * distance(from, to));
  const count = from.indicators.length;
  return subjectOf(now, count) === subjectOf(from, count) && distance(from, now) <= driftMax;
}

/** Whether a question still asks the same, and is still open if it was. */
export function isSameQuestion(from: Market, now: Market, id: string | undefined): boolean {
  const termsIn = ({ indicators }: Market): string => {
    const question = indicators.find(({ questionId }) => questionId === id);
    return JSON.stringify([question?.title, question?.criteria, question?.status]);
  };
  return termsIn(from) === termsIn(now);
}
