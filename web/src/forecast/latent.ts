import { sum } from "d3-array";

import type { Answers, Latent, LatentView, Scenario, Schema } from "../api/types";
import { measure } from "../lib/format";
import { fineStep } from "../lib/numbers";

/** Where a continuous latent is thought to be, and how surely. */
export interface Spread {
  mean: number;
  sd: number;
}

export function spreadOf({ mean = 0, sd = 1 }: LatentView): Spread {
  return { mean, sd };
}

/** Each of a market's latents, as if it were the only one. */
export function latentsOf(latent: Latent): Latent[] {
  const { factors, draggable } = latent;
  if (!factors) return [latent];
  return factors.map((factor, index) => ({
    name: `Scale ${index + 1}`,
    ...factor,
    kind: "continuous",
    draggable,
  }));
}

export function latentAt(latent: Latent, factor: number): Latent {
  return latentsOf(latent)[factor] ?? latent;
}

/** The same for an answer that has only the figures. */
export function viewAt(view: LatentView, factor: number): LatentView {
  return view.factors?.[factor] ?? view;
}

export function openingOf(latent: Latent): Spread {
  return { mean: latent.openingMean ?? 0, sd: latent.openingSd ?? 1 };
}

/** The smallest change of this latent that is worth showing. */
export function precisionOf(latent: Latent): number {
  return fineStep(3 * openingOf(latent).sd);
}

export function valueText(latent: Latent, value: number): string {
  const unit = latent.unit && !/^years?$/i.test(latent.unit) ? ` ${latent.unit}` : "";
  return measure(value, precisionOf(latent)) + unit;
}

export function spreadText(latent: Latent, { mean, sd }: Spread): string {
  return `${valueText(latent, mean)}, give or take ${measure(sd, precisionOf(latent))}`;
}

/** An axis label: a round number, without the decimals that it does not need. */
export function tickText(value: number): string {
  return measure(value, 1e-6).replace(/\.?0+$/, "");
}

export type End = "low" | "high";

export function endName(latent: Schema<"LatentWording">, end: End): string {
  const named = end === "low" ? latent.lowLabel : latent.highLabel;
  if (named) return named;
  return end === "low" ? "Goes badly" : "Goes well";
}

/** An end's name that no other latent of the market shares. */
export function fullEndName(latent: Latent, factor: number, end: End): string {
  const names = latentsOf(latent).map((one) => endName(one, end));
  const name = names[factor] ?? "";
  return new Set(names).size < names.length
    ? `${latentAt(latent, factor).name ?? ""}: ${name}`
    : name;
}

export function ifEnd(latent: Schema<"LatentWording">, end: End): string {
  const named = end === "low" ? latent.lowLabel : latent.highLabel;
  return named ? `If “${named}”` : `If it ${endName(latent, end).toLowerCase()}`;
}

/** The stretch of axis to draw. It stays the opening one while that fits, so that moves show. */
export function domainOf(latent: Latent): [number, number] {
  const [opening, now] = [openingOf(latent), spreadOf(latent)];
  const fits =
    Math.abs(now.mean - opening.mean) + 2.2 * now.sd <= 3.6 * opening.sd && now.sd > opening.sd / 5;
  const { mean, sd } = fits ? opening : now;
  return [mean - 3.6 * sd, mean + 3.6 * sd];
}

/** How narrow and how wide a drag can make the curve. */
export function sdLimitsOf(latent: Latent): { min: number; max: number } {
  const [low, high] = domainOf(latent);
  return { min: (high - low) / 60, max: (high - low) / 2.5 };
}

export interface ShownScenario {
  index: number;
  name: string;
  /** With the proposed scenarios that are folded into it. */
  weight: number;
  folded: string[];
  tone: string;
}

export function shownScenarios(scenarios: Scenario[] = []): ShownScenario[] {
  return scenarios.flatMap(({ name, weight, foldedInto }, index) => {
    const folded = scenarios
      .filter((other) => other.foldedInto === index)
      .map((other) => other.name);
    return foldedInto === undefined
      ? { index, name, weight, folded, tone: `series-${String(index % 8)}` }
      : [];
  });
}

/** The scenarios with a weights move's figures, which list the shown ones only. */
export function withWeights(scenarios: Scenario[], weights: number[]): Scenario[] {
  const shown = scenarios.filter(({ foldedInto }) => foldedInto === undefined);
  return scenarios.map((scenario) => ({
    ...scenario,
    weight: weights[shown.indexOf(scenario)] ?? scenario.weight,
  }));
}

/**
 * A weights move's figures for the scenarios that are shown `now`. One that has appeared keeps the
 * market's weight, and the others share the rest in the drafted proportions.
 */
export function carriedWeights(weights: number[], before: Scenario[], now: Scenario[]): number[] {
  const drafted = shownScenarios(withWeights(before, weights));
  const pairs = shownScenarios(now).map(({ index, weight }) => ({
    market: weight,
    own: drafted.find((scenario) => scenario.index === index)?.weight,
  }));
  const kept = pairs.filter(({ own }) => own !== undefined);
  const scale = sum(kept, ({ market }) => market) / sum(kept, ({ own }) => own);
  return pairs.map(({ market, own }) => (own === undefined ? market : own * scale));
}

/** Gives one scenario this weight. The others share the rest in their present proportions. */
export function reweighted(weights: number[], chosen: number, weight: number): number[] {
  const rest = 1 - (weights[chosen] ?? 0);
  return weights.map((own, index) => (index === chosen ? weight : (own * (1 - weight)) / rest));
}

/** For finding the scenario that a bet is about. Of two that trade weight, it is the one that gains. */
export function sizeOfChange(from: number, to: number): number {
  return Math.abs(to - from + 1e-9);
}

/** How a loading is said in words, strongest first. */
export const STRENGTHS = [
  [0.85, "very closely", "Far"],
  [0.7, "closely", "Much"],
  [0.5, "somewhat", "Somewhat"],
  [0.25, "loosely", "A little"],
] as const;

/** The entry of STRENGTHS nearest to a loading, or nothing for one too weak to count. */
export function strengthOf(loading: number): (typeof STRENGTHS)[number] | undefined {
  if (Math.abs(loading) < 0.1) return undefined;
  return STRENGTHS.find(([strength]) => Math.abs(loading) >= strength - 0.08) ?? STRENGTHS[3];
}

export function loadingText(
  latent: Schema<"LatentWording">,
  loading: number,
  answers?: Answers,
): string {
  const strength = strengthOf(loading);
  if (!strength) return "No link";
  const end = endName(latent, loading > 0 ? "high" : "low");
  if (answers?.kind === "choice")
    return `“${answers.levels?.at(-1) ?? "The last"}” ${strength[2].toLowerCase()} likelier if “${end}”`;
  return (answers?.kind ?? "yesNo") === "yesNo"
    ? `${strength[2]} likelier if “${end}”`
    : `Follows “${end}” ${strength[1]}`;
}

/** How a question follows the latents, leaving out those that it hardly does. */
export function linksText(
  latent: Latent,
  { loading, loadings, answers }: Schema<"IndicatorView"> & { answers?: Answers },
): string {
  const links = latentsOf(latent)
    .map((one, factor) => ({ one, strength: loadings?.[factor] ?? loading ?? 0 }))
    .filter(({ strength }) => strengthOf(strength))
    .map(({ one, strength }) => loadingText(one, strength, answers));
  return links.join(" · ") || "Stands on its own";
}
