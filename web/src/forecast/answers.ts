import { bisectLeft, cumsum, maxIndex, zip } from "d3-array";
import { format } from "d3-format";
import { scaleLinear, scaleLog, scaleUtc } from "d3-scale";

import type { Answers, Estimate, Outcome, Range } from "../api/types";
import { day, exact, exactPercent, measure, month, percent } from "../lib/format";
import { clamp, fineStep } from "../lib/numbers";

/** A question's answers laid along a line, on which a share runs from 0 to 1. */
export interface AnswerAxis {
  shareOf: (value: number) => number;
  valueAt: (share: number) => number;
  text: (value: number) => string;
  /** Round values to label. */
  ticks: (count: number) => number[];
}

export const YES_NO: Answers = { kind: "yesNo" };

export const KIND_NAMES: Record<Answers["kind"], string> = {
  yesNo: "Yes or no",
  choice: "One of a list",
  numeric: "A number",
  date: "A date",
  ordered: "A level",
};

export const BINS_DEFAULT = 40;

/** How many steps or levels lie along the axis. */
export function binsOf({ levels, bins = BINS_DEFAULT }: Answers): number {
  return levels?.length ?? bins;
}

/** How many answers lie below the axis, and above it. Levels and closed ends have none. */
export function tailsOf({ levels, closedMin, closedMax }: Answers): [below: number, above: number] {
  return levels ? [0, 0] : [closedMin ? 0 : 1, closedMax ? 0 : 1];
}

const TWO_YEARS_MS = 63_115_200_000;

function numberText({ min = 0, max = 1, scale, unit }: Answers): (value: number) => string {
  const suffix = unit ? `${unit === "%" ? "" : " "}${unit}` : "";
  return (value) => {
    if (Math.abs(value) >= 1e6) return format(".3~s")(value).replace("G", "B") + suffix;
    if (scale === "log") return format(",.3~r")(value) + suffix;
    return measure(value, fineStep(max - min) * 10) + suffix;
  };
}

export function axisOf(answers: Answers): AnswerAxis {
  const { kind, min = 0, max = 1, levels = [] } = answers;
  // A level is a whole number with half a step of room on either side.
  const domain = answers.levels ? [-0.5, levels.length - 0.5] : [min, max];
  const scale = (answers.scale === "log" ? scaleLog() : scaleLinear()).domain(domain);
  const line = {
    shareOf: (value: number) => scale(value),
    valueAt: (share: number) => scale.invert(share),
  };
  switch (kind) {
    case "yesNo":
      return { ...line, text: percent, ticks: (count) => scale.ticks(count) };
    case "choice":
    case "ordered":
      return {
        ...line,
        text: (value) => levels[clamp(Math.round(value), 0, levels.length - 1)] ?? "",
        ticks: (count) =>
          [...levels.keys()].filter(
            (level) => level % Math.ceil(levels.length / count / 1.5) === 0,
          ),
      };
    case "date":
      return {
        ...line,
        text: max - min > TWO_YEARS_MS ? month : day,
        ticks: (count) => scaleUtc().domain(domain).ticks(count).map(Number),
      };
    case "numeric":
      return {
        ...line,
        text: numberText(answers),
        ticks: (count) =>
          scale.ticks(count).filter((value) => scale.tickFormat(count)(value) !== ""),
      };
  }
}

/** The one number that stands for an estimate: its probability or its median. */
export function centreOf(estimate: Estimate | undefined): number {
  return estimate?.probability ?? estimate?.range?.median ?? 0;
}

export function estimateText(answers: Answers, estimate: Estimate | undefined): string {
  const { text, valueAt } = axisOf(answers);
  const { distribution, range } = estimate ?? {};
  if (!distribution || range) return text(centreOf(estimate));
  if (answers.kind === "choice")
    return answerPriceText(answers, distribution, maxIndex(distribution));
  const medianBin = bisectLeft(cumsum(distribution), 0.5) - tailsOf(answers)[0];
  return text(valueAt((medianBin + 0.5) / binsOf(answers)));
}

/** "Ann 50%". */
export function answerPriceText(
  { levels }: Answers,
  distribution: number[],
  place: number,
): string {
  return `${levels?.[place] ?? ""} ${percent(distribution[place] ?? 0)}`;
}

/** An estimate before and after a change. A choice is told by the answer that changes most. */
export function changeTexts(answers: Answers, before: Estimate, after: Estimate): string[] {
  const [from, to] = [before.distribution, after.distribution];
  if (answers.kind !== "choice" || !from || !to)
    return [before, after].map((estimate) => estimateText(answers, estimate));
  const place = maxIndex(zip(from, to), ([was = 0, now = 0]) => Math.abs(now - was));
  return [from, to].map((distribution) => answerPriceText(answers, distribution, place));
}

export function isSameEstimate(first: Estimate = {}, second: Estimate = {}): boolean {
  return (
    centreOf(first) === centreOf(second) &&
    String(first.distribution) === String(second.distribution)
  );
}

export function intervalText(answers: Answers, range: Range): string {
  const { text } = axisOf(answers);
  const [low, high] = [text(range.low), text(range.high)];
  return low === high ? low : `${low} to ${high}`;
}

/** Half of a range's length, as a share of the axis. */
export function halfWidthOf(answers: Answers, range: Range): number {
  const { shareOf } = axisOf(answers);
  return (shareOf(range.high) - shareOf(range.low)) / 2;
}

/** Of the axis: how far inside a closed end a range stops. */
const END_MARGIN = 0.002;

/** The range at three shares of the axis, kept inside any closed end. */
export function rangeAt(answers: Answers, low: number, median: number, high: number): Range {
  const valueAt = (share: number, margins: number): number => {
    const least = answers.closedMin ? margins * END_MARGIN : -Infinity;
    const most = answers.closedMax ? 1 - (4 - margins) * END_MARGIN : Infinity;
    return axisOf(answers).valueAt(clamp(share, least, most));
  };
  return { low: valueAt(low, 1), median: valueAt(median, 2), high: valueAt(high, 3) };
}

/** The same estimate with its centre at `share` of the axis. A lopsided range stays so. */
export function movedTo(answers: Answers, { range }: Estimate, share: number): Estimate {
  if (!range) return { probability: share };
  const { shareOf } = axisOf(answers);
  const shift = share - shareOf(range.median);
  return {
    range: rangeAt(answers, shareOf(range.low) + shift, share, shareOf(range.high) + shift),
  };
}

function tailText(answers: Answers, tail: "BELOW" | "ABOVE"): string {
  const { kind, min = 0, max = 0 } = answers;
  const end = outcomeText(answers, tail === "BELOW" ? min : max);
  if (kind === "date") return tail === "BELOW" ? `Before ${end}` : `Not by ${end}`;
  return tail === "BELOW" ? `Below ${end}` : `Above ${end}`;
}

export function outcomeText(answers: Answers, outcome: Outcome): string {
  if (typeof outcome === "object")
    return outcome.probability === undefined ? "Split" : `${exactPercent(outcome.probability)} YES`;
  if (outcome === "NA") return "N/A";
  if (outcome === "BELOW" || outcome === "ABOVE") return tailText(answers, outcome);
  if (typeof outcome === "string") return outcome;
  if (answers.kind === "numeric") return [exact(outcome), answers.unit].join(" ").trim();
  return answers.kind === "date" ? day(outcome) : axisOf(answers).text(outcome);
}
