export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** The nearest multiple of `step`, without the dust that multiplying floats leaves. */
export function snap(value: number, step: number): number {
  return Number((Math.round(value / step) * step).toPrecision(12));
}

/** A round step that cuts `span` into a hundred to a thousand parts. */
export function fineStep(span: number): number {
  return 10 ** Math.floor(Math.log10(span / 100));
}

const GROUPED = /^[-+]?[1-9]\d{0,2}([,\s])\d{3}(\1\d{3})*(\.\d*)?$/;
const PLAIN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/**
 * Reads a typed number whole, or not at all. `1,200` is 1200, `0,5` is 0.5, and nothing but the
 * field's own `unit` may follow it.
 */
export function readNumber(text: string, unit = ""): number | undefined {
  const typed = text.trim().replace("−", "-");
  const bare = typed.endsWith(unit) ? typed.slice(0, typed.length - unit.length).trim() : typed;
  const plain = GROUPED.test(bare) ? bare.replace(/[,\s]/g, "") : bare.replace(",", ".");
  return PLAIN.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}
