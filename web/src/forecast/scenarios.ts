import type { Estimate, Schema } from "../api/types";

type ByScenario = Pick<Schema<"Forecast">, "probabilities" | "ranges" | "distributions">;

/** A question's estimate in each scenario. The API lists each form of estimate apart. */
export function byScenario({ probabilities = [], ranges, distributions }: ByScenario): Estimate[] {
  return (
    ranges?.map((range) => ({ range })) ??
    distributions?.map((distribution) => ({ distribution })) ??
    probabilities.map((probability) => ({ probability }))
  );
}

export function asForecast(estimates: Estimate[]): ByScenario {
  const ranges = estimates.flatMap(({ range }) => range ?? []);
  if (ranges.length > 0) return { ranges };
  const distributions = estimates.flatMap(({ distribution }) =>
    distribution ? [distribution] : [],
  );
  if (distributions.length > 0) return { distributions };
  return { probabilities: estimates.map(({ probability = 0 }) => probability) };
}
