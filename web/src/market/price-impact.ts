import type { Schema } from "../api/types";
import { percent } from "../lib/format";

/** "10 credits move a price from 50% to 70%" */
export function impactText({ amount, from, to }: Schema<"PriceImpact">, unit: string): string {
  return `${String(amount)} ${unit} move a price from ${percent(from)} to ${percent(to)}`;
}
