import type { Market, Schema } from "../api/types";
import { fullEndName, latentsOf, openingOf, shownScenarios } from "../forecast/latent";

export interface NamedCondition {
  name: string;
  given: Schema<"Condition">;
}

/** What a price can be conditional on: a scenario, a named range, or else a half of the axis. */
export function conditionsOf({ latent, regions }: Market): NamedCondition[] {
  if (latent.kind === "classes") {
    return shownScenarios(latent.classes).map(({ name, index }) => ({
      name,
      given: { scenario: index },
    }));
  }
  if (regions.length > 0) return regions.map(({ name, ...given }) => ({ name, given }));
  return latentsOf(latent).flatMap((one, index) => {
    const [{ mean }, factor] = [openingOf(one), latent.factors && index];
    return [
      { name: fullEndName(latent, index, "low"), given: { to: mean, factor } },
      { name: fullEndName(latent, index, "high"), given: { from: mean, factor } },
    ];
  });
}

export function isSame(first: Schema<"Condition">, second: Schema<"Condition">): boolean {
  return JSON.stringify(first) === JSON.stringify(second);
}
