// Slow and literal versions of the mathematics, to check the product against.
import { scratchFile } from "../cli/support.js";

export * from "../cli/support.js";

export const range = (count) => [...Array(count).keys()];
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const words = (text) => text.split(" ").filter(Boolean);
export const csvText = (rows) => rows.map((row) => `${row.join(",")}\n`).join("");
export const csvFile = (rows) => scratchFile("table.csv", csvText(rows));

/** Seeded random numbers (Park and Miller's generator). */
export function seededRandom(seed) {
  let state = seed * 7919 + 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal };
}

export const normalDensity = (t) => Math.exp((-t * t) / 2) / Math.sqrt(2 * Math.PI);

/** By its power series. */
export function normalCdf(t) {
  if (Math.abs(t) > 7) return t > 0 ? 1 : 0;
  let series = 0;
  for (let term = t, n = 1; series + term !== series; term *= (t * t) / (n += 2)) series += term;
  return 0.5 + normalDensity(t) * series;
}

export function normalQuantile(probability) {
  let [low, high] = [-7, 7];
  while (high - low > 1e-13) {
    if (normalCdf((low + high) / 2) < probability) low = (low + high) / 2;
    else high = (low + high) / 2;
  }
  return low;
}

/**
 * The probability of a row of answers under a probit market with independent factors. An answer
 * is 0, 1, a number (which counts by its density), or "" for a blank.
 */
export function likelihoodUnder(indicators, step = 0.1) {
  const axis = range(Math.round(14 / step) + 1).map((k) => k * step - 7);
  const loadingsOf = (indicator) => indicator.loadings ?? [indicator.loading];
  const nodes = loadingsOf(indicators[0]).reduce(
    (partial) => partial.flatMap((node) => axis.map((z) => [...node, z])),
    [[]],
  );
  const weights = nodes.map((node) => node.reduce((w, z) => w * step * normalDensity(z), 1));
  const chances = indicators.map((indicator) => {
    const loadings = loadingsOf(indicator);
    const noise = Math.sqrt(1 - sum(loadings.map((loading) => loading ** 2)));
    const pulls = nodes.map((node) => sum(node.map((z, d) => z * loadings[d])));
    if (indicator.range) {
      const { median, high } = indicator.range;
      const sd = (high - median) / normalQuantile(0.9);
      return (x, k) => normalDensity(((x - median) / sd - pulls[k]) / noise) / (sd * noise);
    }
    const threshold = normalQuantile(indicator.probability);
    const yes = pulls.map((pull) => normalCdf((threshold + pull) / noise));
    return (x, k) => (x ? yes[k] : 1 - yes[k]);
  });
  return (row) =>
    sum(weights.map((w, k) => row.reduce((p, x, i) => (x === "" ? p : p * chances[i](x, k)), w)));
}

/** Solves a linear system by Gauss-Jordan elimination, and gives the matrix's log determinant. */
export function solve(matrix, values) {
  const rows = matrix.map((row, i) => [...row, values[i]]);
  let logDeterminant = 0;
  for (const [i, pivot] of rows.entries()) {
    logDeterminant += Math.log(pivot[i]);
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[i] / pivot[i];
      pivot.forEach((value, j) => (row[j] -= factor * value));
    }
  }
  return { solution: rows.map((row, i) => row.at(-1) / row[i]), logDeterminant };
}

/** Where a function with one peak has it, by ternary search. */
export function peakOf(height, low, high) {
  for (let round = 0; round < 45; ++round) {
    const third = (high - low) / 3;
    if (height(low + third) < height(high - third)) low += third;
    else high -= third;
  }
  return (low + high) / 2;
}
