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

/** Reads a typed number. `1,200` is 1200, `0,5` is 0.5, and a `%` is passed over. */
export function readNumber(text: string): number | undefined {
  const bare = text.replace(/[\s%]/g, "").replace("−", "-");
  const grouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(bare);
  const value = Number(grouped ? bare.replaceAll(",", "") : bare.replace(",", "."));
  return bare !== "" && Number.isFinite(value) ? value : undefined;
}
