import { cumsum, max, minIndex, sum } from "d3-array";

import type { Answers, Schema } from "../api/types";
import { credits, day, measure, minute } from "../lib/format";
import { axisOf, binsOf, tailsOf } from "./answers";

/**
 * The first and last of some neighbouring answers, by their places in the API's lists: NO and YES;
 * each bin, between a tail at each open end; or each level. With `against`, all the other answers.
 */
export type Span = readonly [first: number, last: number, against?: boolean];

export const NO: Span = [0, 0];
export const YES: Span = [1, 1];

const DAY_MS = 86_400_000;
/** Of the answers that one holding is named by. */
const LISTED_MAX = 3;

export function lastAnswerOf(answers: Answers): number {
  return answers.kind === "yesNo" ? 1 : binsOf(answers) + sum(tailsOf(answers)) - 1;
}

export function pricesOf({ probability, distribution }: Schema<"IndicatorView">): number[] {
  return probability === undefined ? (distribution ?? []) : [1 - probability, probability];
}

export function chanceOf(view: Schema<"IndicatorView">, [first, last, against]: Span): number {
  const chance = sum(pricesOf(view).slice(first, last + 1));
  return against ? 1 - chance : chance;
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
export function answerOf(answers: Answers, [first, last, against]: Span): Schema<"Answer"> {
  const { kind } = answers;
  if (kind === "yesNo") return first === 1 ? "YES" : "NO";
  if (answers.levels) return against ? { not: first } : first;
  const [below] = tailsOf(answers);
  const middleOf = (place: number): number => {
    const value = axisOf(answers).valueAt((place - below + 0.5) / binsOf(answers));
    return kind === "date" ? Math.round(value) : value;
  };
  return {
    from: first === 0 ? undefined : middleOf(first),
    to: last === lastAnswerOf(answers) ? undefined : middleOf(last),
  };
}

/** The words for the edge where the answer at `place` starts, and where the one before it ends. */
export function edgeTexts(answers: Answers, place: number): { from: string; to: string } {
  const { kind, unit } = answers;
  const [bins, bin] = [binsOf(answers), place - tailsOf(answers)[0]];
  const { valueAt } = axisOf(answers);
  const edge = valueAt(bin / bins);
  const width = valueAt((bin + 1) / bins) - edge;
  // The top value belongs to the last bin. Any other edge belongs to the bin that starts there.
  const isTop = bin === bins;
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
export function spanText(answers: Answers, [first, last, against]: Span): string {
  const { kind, levels } = answers;
  if (against) return `not ${spanText(answers, [first, last])}`;
  if (kind === "yesNo") return first === 1 ? "YES" : "NO";
  const names = levels?.slice(first, last + 1).map((level) => `“${level}”`);
  if (names && kind === "choice") return names.join(" or ");
  if (names) return [...new Set([names[0], names.at(-1)])].join(" to ");
  const [{ from }, { to }] = [edgeTexts(answers, first), edgeTexts(answers, last + 1)];
  const [below, above] = tailsOf(answers);
  const [isLowest, isHighest] = [below && first === 0, above && last === lastAnswerOf(answers)];
  if (kind === "date") {
    if (isLowest) return `by ${to}`;
    if (isHighest) return `${from} or later`;
    return from === to ? from : `${from} to ${to}`;
  }
  if (isLowest) return last === binsOf(answers) ? `${to} or less` : to;
  if (isHighest) return first === last ? from : `${from} or more`;
  return `${from} to ${to}`;
}

/** What some shares pay at best. Those of a sale are listed as negative. */
export function mostOf(shares: number[]): number {
  return max(shares, Math.abs) ?? 0;
}

/** The answers that some shares are of. Undefined if they pay unevenly, as a forecast's do. */
export function spanOf(shares: number[], answers?: Answers): Span | undefined {
  const held = shares.filter(Boolean);
  if (new Set(held).size !== 1) return undefined;
  const [first, last] = [shares.findIndex(Boolean), shares.findLastIndex(Boolean)];
  const isRun = held.length === last - first + 1;
  // The answers of a choice have no order, so a run of them says less than the one left out.
  if (held.length === shares.length - 1 && (!isRun || answers?.kind === "choice"))
    return [shares.indexOf(0), shares.indexOf(0), true];
  return isRun ? [first, last] : undefined;
}

/** "34.10 YES", "12 shares (by 31 Dec 2030)" or "shares that pay up to 40". */
export function sharesText(answers: Answers, shares: number[]): string {
  const [span, count] = [spanOf(shares, answers), credits(mostOf(shares))];
  const held = [...shares.entries()].filter(([, some]) => some);
  if (answers.kind === "choice" && !span?.[2] && held.length > 0 && held.length <= LISTED_MAX) {
    return held
      .map(
        ([place, some]) =>
          `${credits(Math.abs(some))} shares of ${spanText(answers, [place, place])}`,
      )
      .join(" and ");
  }
  if (!span) return `shares that pay up to ${count}`;
  const [first, last, against] = span;
  const text = spanText(answers, [first, last]);
  if (answers.kind === "yesNo") return `${count} ${text}`;
  if (against) return `${count} shares against ${text}`;
  return answers.levels ? `${count} shares of ${text}` : `${count} shares (${text})`;
}
