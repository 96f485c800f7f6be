import type { NewMarket, Schema } from "../api/types";
import { pairsOf } from "../forecast/moments";
import {
  BLANK_QUESTION,
  indicatorOf,
  oddsOf,
  type QuestionDraft,
  type Shape,
} from "./question-draft";

type Regions = Schema<"Region">[];

/** The settings of all three shapes side by side. `kind` says which of them count. */
export type LatentDraft = NonNullable<NewMarket["latent"]> & Required<Pick<Shape, "kind">>;

/** A market that is being written. Looking at another shape changes nothing but `latent.kind`. */
export interface MarketDraft extends Omit<Schema<"MarketWording">, "regions"> {
  subsidy?: number;
  latent: LatentDraft;
  regions: { continuous?: Regions; factors?: Regions };
  questions: QuestionDraft[];
}

export const FACTORS_MAX = 3;

export const BLANK_MARKET: MarketDraft = {
  subsidy: 250,
  latent: { kind: "continuous" },
  regions: {},
  questions: [BLANK_QUESTION, BLANK_QUESTION, BLANK_QUESTION],
};

export function scenariosOf({ classes }: LatentDraft): NonNullable<Shape["classes"]> {
  return (
    classes ?? [
      { name: "Goes badly", weight: 0.5 },
      { name: "Goes well", weight: 0.5 },
    ]
  );
}

export function factorsOf({ factors }: LatentDraft): Schema<"Factor">[] {
  return factors ?? [{ name: "First scale" }, { name: "Second scale" }];
}

/** The latent as the API takes it. */
export function shapeOf(latent: LatentDraft): LatentDraft & Shape {
  const { classes, factors, correlations, ...scale } = latent;
  const { kind, name } = latent;
  if (kind === "continuous") return scale;
  if (kind === "classes") return { kind, name, classes: scenariosOf(latent) };
  const pairs = pairsOf(factorsOf(latent).length);
  return {
    kind,
    factors: factorsOf(latent),
    correlations: pairs.map(({ index }) => correlations?.[index] ?? 0),
  };
}

/** A lone question makes an ordinary market, with no big picture to follow. */
export function isLone({ latent, questions }: MarketDraft): boolean {
  return latent.kind === "continuous" && questions.length === 1;
}

export function requestOf(draft: MarketDraft): NewMarket {
  const { questions, regions, subsidy = 0, ...wording } = draft;
  const latent = shapeOf(draft.latent);
  return {
    ...wording,
    subsidy,
    latent,
    regions: latent.kind === "classes" ? undefined : regions[latent.kind],
    indicators: questions.map((question) =>
      indicatorOf(isLone(draft) ? { ...question, loading: 0 } : question, latent),
    ),
  };
}

/** Only what the figures depend on, so that typing a title asks for no new preview. */
export function previewRequestOf(draft: MarketDraft): NewMarket {
  const { subsidy, latent = {}, indicators } = requestOf(draft);
  const { name, lowLabel, highLabel, unit, ...model } = latent;
  return { subsidy, latent: model, indicators: indicators.map(oddsOf) };
}

/** For each new place in a list, the place that its entry comes from, or -1 for a new entry. */
type Origins = number[];

/** Puts the scenarios in new places, and each question's odds with them. */
export function withScenariosFrom(draft: MarketDraft, origins: Origins): MarketDraft {
  const scenarios = scenariosOf(draft.latent);
  const classes = origins.map((origin) => scenarios[origin] ?? { name: "", weight: 0.2 });
  return {
    ...draft,
    latent: { ...draft.latent, classes },
    questions: draft.questions.map((question) => ({
      ...question,
      byScenario: question.byScenario && origins.map((origin) => question.byScenario?.[origin]),
    })),
  };
}

/** Puts the scales in new places, and their links, correlations and named ranges with them. */
export function withFactorsFrom(draft: MarketDraft, origins: Origins): MarketDraft {
  const { latent, regions } = draft;
  const factors = origins.map((origin) => factorsOf(latent)[origin] ?? { name: "Third scale" });
  const correlations = pairsOf(origins.length).map(({ across, up }) => {
    const ends = [origins[across], origins[up]];
    const pair = pairsOf(FACTORS_MAX).find(
      (old) => ends.includes(old.across) && ends.includes(old.up),
    );
    return (pair && latent.correlations?.[pair.index]) ?? 0;
  });
  const named = regions.factors
    ?.map((region) => ({ ...region, factor: origins.indexOf(region.factor ?? 0) }))
    .filter(({ factor }) => factor >= 0);
  return {
    ...draft,
    latent: { ...latent, factors, correlations },
    regions: { ...regions, factors: named },
    questions: draft.questions.map((question) => ({
      ...question,
      loadings: question.loadings && origins.map((origin) => question.loadings?.[origin]),
    })),
  };
}
