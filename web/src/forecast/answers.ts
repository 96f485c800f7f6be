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
  numeric: "A number",
  date: "A date",
  ordered: "A level",
};

export const BINS_DEFAULT = 40;

/** How many steps or levels lie along the axis. */
export function binsOf({ levels, bins = BINS_DEFAULT }: Answers): number {
  return levels?.length ?? bins;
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
  const domain = kind === "ordered" ? [-0.5, levels.length - 0.5] : [min, max];
  const scale = (answers.scale === "log" ? scaleLog() : scaleLinear()).domain(domain);
  const line = {
    shareOf: (value: number) => scale(value),
    valueAt: (share: number) => scale.invert(share),
  };
  switch (kind) {
    case "yesNo":
      return { ...line, text: percent, ticks: (count) => scale.ticks(count) };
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
  return axisOf(answers).text(centreOf(estimate));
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

export function rangeAround(answers: Answers, share: number, halfWidth: number): Range {
  const { valueAt } = axisOf(answers);
  return {
    low: valueAt(share - halfWidth),
    median: valueAt(share),
    high: valueAt(share + halfWidth),
  };
}

/** The same estimate with its centre at `share` of the axis. */
export function movedTo(answers: Answers, estimate: Estimate, share: number): Estimate {
  if (!estimate.range) return { probability: share };
  return { range: rangeAround(answers, share, halfWidthOf(answers, estimate.range)) };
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
