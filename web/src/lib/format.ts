import { format } from "d3-format";

import { clamp } from "./numbers";

const whole = format(",.0f");
const cents = format(",.2f");

/** Never rounds an open question to a certain 0% or 100%. */
export function percent(probability: number): string {
  if (probability <= 0 || probability >= 1) return `${whole(probability * 100)}%`;
  if (probability < 0.001) return "<0.1%";
  if (probability > 0.999) return ">99.9%";
  const extreme = probability < 0.01 || probability > 0.99;
  return format(extreme ? ".1%" : ".0%")(probability);
}

/** To the thousandth, in which a question is settled at a price. */
export const exactPercent = format(".1~%");

/** Every digit that a person may have typed, and never an exponent. */
export const exact = format(",.12~r");

export function credits(amount: number): string {
  const text = Math.abs(amount) >= 10_000 ? whole(amount) : cents(amount);
  return text.replace(/\.00$/, "");
}

export function signedCredits(amount: number): string {
  return amount >= 0.005 ? `+${credits(amount)}` : credits(amount);
}

/** With enough decimals to show a change of `precision`. Years get no thousands separator. */
export function measure(value: number, precision: number): string {
  const decimals = clamp(-Math.floor(Math.log10(precision) + 1e-9), 0, 10);
  return format(`${Math.abs(value) >= 10_000 ? "," : ""}.${String(decimals)}f`)(value);
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${whole(amount)} ${amount === 1 ? noun : plural}`;
}

export function cssPercent(share: number): string {
  return `${(clamp(share, 0, 1) * 100).toFixed(2)}%`;
}

const dates = (options: Intl.DateTimeFormatOptions): ((time: number) => string) => {
  const formatter = new Intl.DateTimeFormat("en-GB", options);
  return (time) => formatter.format(time);
};

export const moment = dates({ dateStyle: "medium", timeStyle: "short" });
// Date questions are kept in UTC, so that everyone reads the same day.
export const day = dates({ dateStyle: "medium", timeZone: "UTC" });
export const minute = dates({ dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });
export const month = dates({ month: "short", year: "numeric", timeZone: "UTC" });

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const UNITS_MS = [
  ["year", 31_557_600_000],
  ["month", 2_629_800_000],
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export function fromNow(time: number): string {
  const gapMs = time - Date.now();
  const unit = UNITS_MS.find(([, lengthMs]) => Math.abs(gapMs) >= lengthMs);
  if (!unit) return gapMs > 0 ? "in under a minute" : "just now";
  return relative.format(Math.round(gapMs / unit[1]), unit[0]);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
