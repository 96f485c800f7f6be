import type { Answers, Indicator } from "../../api/types";
import { axisOf, movedTo, reachOf } from "../../forecast/answers";
import type { Draft } from "../desk";

export type Side = NonNullable<Draft["side"]>;

export const AMOUNT_DEFAULT = 25;

export function sideName({ kind }: Answers, side: Side): string {
  if (kind === "yesNo") return side === "up" ? "Yes" : "No";
  if (kind === "date") return side === "up" ? "Later" : "Sooner";
  return side === "up" ? "Higher" : "Lower";
}

/** Aims far to one side, so that the amount decides how far the price goes. */
export function sideDraft(indicator: Indicator, side: Side, before: Draft | undefined): Draft {
  const { answers, questionId, probability = 0.5, range } = indicator;
  const sign = side === "up" ? 1 : -1;
  const doubt = Math.max(
    1e-6,
    Math.min(0.001, (side === "up" ? 1 - probability : probability) / 10),
  );
  const aim = range
    ? movedTo(
        answers,
        indicator,
        axisOf(answers).shareOf(range.median) + sign * 2 * reachOf(answers, range),
      )
    : { probability: side === "up" ? 1 - doubt : doubt };
  const budget = (before?.side && before.budget) ?? AMOUNT_DEFAULT;
  return { move: { kind: "news", questionId, ...aim }, budget, side };
}
