// A market's big picture in a few words, for someone who has not opened it.
import { greatest, maxIndex } from "d3-array";

import type { Latent, LatentView, MarketSummary, Schema } from "../api/types";
import { count, measure, percent } from "../lib/format";
import { centreOf, estimateText, outcomeText } from "./answers";
import {
  endName,
  latentsOf,
  openingOf,
  precisionOf,
  shownScenarios,
  spreadOf,
  valueText,
  viewAt,
} from "./latent";

export interface Headline {
  /** What it is about. Empty if the creator has not named that. */
  subject: string;
  text: string;
  /** Absent if it has hardly changed in the last day. */
  change?: { text: string; isUp: boolean };
}

// In opening standard deviations.
const LEAN = { slight: 0.15, strong: 1 };
const CHANGE_MIN = 0.05;

/** The change of a probability, in the whole points that are shown. */
function pointsChange(before: number, now: number): Headline["change"] {
  const points = Math.round(now * 100) - Math.round(before * 100);
  if (points === 0) return undefined;
  const isUp = points > 0;
  return { text: `${isUp ? "Up" : "Down"} ${count(Math.abs(points), "point")}`, isUp };
}

function scenarioHeadline(latent: Latent, before?: LatentView): Headline {
  const {
    name = "",
    weight = 0,
    index = 0,
  } = greatest(shownScenarios(latent.classes), (scenario) => scenario.weight) ?? {};
  const earlier = before?.classes?.[index]?.weight ?? weight;
  return {
    subject: latent.name ?? "",
    text: `${name} ${percent(weight)}`,
    change: pointsChange(earlier, weight),
  };
}

// A scale without a unit opens at its middle, and its numbers mean nothing to a reader.
function leanText(latent: Latent, ranges: Schema<"Region">[]): string {
  const { mean } = spreadOf(latent);
  const range = ranges.find(({ from = -Infinity, to = Infinity }) => from <= mean && mean <= to);
  if (range) return `Points to “${range.name}”`;
  const lean = (mean - openingOf(latent).mean) / openingOf(latent).sd;
  if (Math.abs(lean) < LEAN.slight)
    return `Between “${endName(latent, "low")}” and “${endName(latent, "high")}”`;
  const end = endName(latent, lean > 0 ? "high" : "low");
  return `${Math.abs(lean) < LEAN.strong ? "Leans" : "Leans far"} to “${end}”`;
}

function scaleHeadline(latent: Latent, ranges: Schema<"Region">[], before?: LatentView): Headline {
  const { mean, sd } = spreadOf(latent);
  const shift = mean - (before?.mean ?? mean);
  const isUp = shift > 0;
  const figure = (value: number): string => measure(value, precisionOf(latent));
  const moved = latent.unit
    ? `${isUp ? "Up" : "Down"} ${figure(Math.abs(shift))}`
    : `Moved towards “${endName(latent, isUp ? "high" : "low")}”`;
  return {
    subject: latent.name ?? "",
    text: latent.unit ? `${valueText(latent, mean)} ± ${figure(sd)}` : leanText(latent, ranges),
    change: Math.abs(shift) < CHANGE_MIN * openingOf(latent).sd ? undefined : { text: moved, isUp },
  };
}

/** One for each of the market's latents. */
export function headlinesOf(
  market: Pick<MarketSummary, "latent" | "latentBefore" | "regions">,
): Headline[] {
  const { latent, latentBefore, regions } = market;
  if (latent.kind === "classes") return [scenarioHeadline(latent, latentBefore)];
  return latentsOf(latent).map((one, factor) =>
    scaleHeadline(
      one,
      regions.filter((region) => (region.factor ?? 0) === factor),
      latentBefore && viewAt(latentBefore, factor),
    ),
  );
}

/** The forecast of one question, or its answer. */
export function questionHeadline(question: Schema<"MainQuestion">): Headline {
  const { title: subject, answers, outcome, before, probability, distribution } = question;
  if (outcome !== undefined) return { subject, text: outcomeText(answers, outcome) };
  const text = estimateText(answers, question);
  if (!before) return { subject, text };
  if (answers.kind === "yesNo")
    return { subject, text, change: pointsChange(before.probability ?? 0, probability ?? 0) };
  if (distribution) {
    const place = maxIndex(distribution);
    const change = pointsChange(before.distribution?.[place] ?? 0, distribution[place] ?? 0);
    return { subject, text, change };
  }
  const was = estimateText(answers, before);
  const isUp = centreOf(question) > centreOf(before);
  return { subject, text, change: was === text ? undefined : { text: `Moved from ${was}`, isUp } };
}
