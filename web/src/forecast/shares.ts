import { cumsum, max, minIndex, sum } from "d3-array";

import type { Answers, Schema } from "../api/types";
import { credits, day, measure, minute } from "../lib/format";
import { axisOf } from "./answers";

/**
 * The first and last of some neighbouring answers, by their places in the API's lists: NO and YES;
 * the lower tail, each bin and the upper tail; or each level.
 */
export type Span = readonly [first: number, last: number];

export const NO: Span = [0, 0];
export const YES: Span = [1, 1];

const DAY_MS = 86_400_000;

export function lastAnswerOf({ kind, bins = 1, levels = [] }: Answers): number {
  if (kind === "yesNo") return 1;
  return kind === "ordered" ? levels.length - 1 : bins + 1;
}

export function pricesOf({ probability, distribution }: Schema<"IndicatorView">): number[] {
  return probability === undefined ? (distribution ?? []) : [1 - probability, probability];
}

export function chanceOf(view: Schema<"IndicatorView">, [first, last]: Span): number {
  return sum(pricesOf(view).slice(first, last + 1));
}

/** The lower and the upper answers, cut where the two are nearest to even odds. */
export function halvesOf(view: Schema<"IndicatorView">): [Span, Span] {
  const prices = pricesOf(view);
  const cut = minIndex(cumsum(prices.slice(0, -1)), (below) => Math.abs(below - 0.5));
  return [
    [0, cut],
    [cut + 1, prices.length - 1],
  ];
}

/** A span as a bet names it. A bin is named by its middle, which no rounding moves to another. */
export function answerOf(answers: Answers, [first, last]: Span): Schema<"Answer"> {
  const { kind, bins = 1 } = answers;
  if (kind === "yesNo") return first === 1 ? "YES" : "NO";
  if (kind === "ordered") return first;
  const middleOf = (place: number): number => {
    const value = axisOf(answers).valueAt((place - 0.5) / bins);
    return kind === "date" ? Math.round(value) : value;
  };
  return {
    from: first === 0 ? undefined : middleOf(first),
    to: last === lastAnswerOf(answers) ? undefined : middleOf(last),
  };
}

/** The words for the edge where the answer at `place` starts, and where the one before it ends. */
export function edgeTexts(answers: Answers, place: number): { from: string; to: string } {
  const { kind, unit, bins = 1 } = answers;
  const { valueAt } = axisOf(answers);
  const edge = valueAt((place - 1) / bins);
  const width = valueAt(place / bins) - edge;
  // The top value belongs to the last bin. Any other edge belongs to the bin that starts there.
  const isTop = place === bins + 1;
  if (kind === "date") {
    const [step, text] = width < DAY_MS ? [60_000, minute] : [DAY_MS, day];
    const start = Math.ceil((Math.round(edge) + Number(isTop)) / step) * step;
    return { from: text(start), to: text(start - step) };
  }
  const digits = measure(edge, width / 1000).replace(/\.0*$|(\.\d*?)0+$/, "$1");
  const text = unit ? `${digits}${unit === "%" ? "" : " "}${unit}` : digits;
  return isTop ? { from: `above ${text}`, to: text } : { from: text, to: `under ${text}` };
}

/** "YES", "“Amber”", "10 mm to under 20 mm" or "by 31 Dec 2030". */
export function spanText(answers: Answers, [first, last]: Span): string {
  const { kind, levels = [] } = answers;
  if (kind === "yesNo") return first === 1 ? "YES" : "NO";
  if (kind === "ordered")
    return [...new Set([first, last])].map((level) => `“${levels[level] ?? ""}”`).join(" to ");
  const [{ from }, { to }] = [edgeTexts(answers, first), edgeTexts(answers, last + 1)];
  const end = lastAnswerOf(answers);
  if (kind === "date") {
    if (first === 0) return `by ${to}`;
    if (last === end) return `${from} or later`;
    return from === to ? from : `${from} to ${to}`;
  }
  if (first === 0) return last === end - 1 ? `${to} or less` : to;
  if (last === end) return first === end ? from : `${from} or more`;
  return `${from} to ${to}`;
}

/** What some shares pay at best. Those of a sale are listed as negative. */
export function mostOf(shares: number[]): number {
  return max(shares, Math.abs) ?? 0;
}

/** The answers that some shares are of. Undefined if they pay unevenly, as a forecast's do. */
export function spanOf(shares: number[]): Span | undefined {
  const [first, last] = [shares.findIndex(Boolean), shares.findLastIndex(Boolean)];
  const isEven = shares.slice(first, last + 1).every((count) => count === shares[first]);
  return first >= 0 && isEven ? [first, last] : undefined;
}

/** "34.10 YES", "12 shares (by 31 Dec 2030)" or "shares that pay up to 40". */
export function sharesText(answers: Answers, shares: number[]): string {
  const [span, count] = [spanOf(shares), credits(mostOf(shares))];
  if (!span) return `shares that pay up to ${count}`;
  const text = spanText(answers, span);
  if (answers.kind === "yesNo") return `${count} ${text}`;
  return answers.kind === "ordered" ? `${count} shares of ${text}` : `${count} shares (${text})`;
}
