import type { Estimate, Schema } from "../api/types";

type ByScenario = Pick<Schema<"Forecast">, "probabilities" | "ranges">;

/** A question's estimate in each scenario. The API lists probabilities and ranges apart. */
export function byScenario({ probabilities = [], ranges }: ByScenario): Estimate[] {
  return (
    ranges?.map((range) => ({ range })) ?? probabilities.map((probability) => ({ probability }))
  );
}

export function asForecast(estimates: Estimate[]): ByScenario {
  const ranges = estimates.flatMap(({ range }) => range ?? []);
  if (ranges.length > 0) return { ranges };
  return { probabilities: estimates.map(({ probability = 0 }) => probability) };
}
