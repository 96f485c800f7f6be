import type { components } from "./schema";

export type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

export type Account = Schema<"Account">;
export type Answers = Schema<"Answers">;
export type Estimate = Schema<"Estimate">;
export type Indicator = Schema<"Indicator">;
export type LatentView = Schema<"LatentView">;
export type Market = Schema<"Market">;
export type MarketSummary = Schema<"MarketSummary">;
export type Move = Schema<"Move">;
export type NewIndicator = Schema<"NewIndicator">;
export type NewMarket = Schema<"NewMarket">;
export type Outcome = Schema<"Outcome">;
export type Range = Schema<"Range">;
export type Scenario = Schema<"Scenario">;

export type Latent = MarketSummary["latent"];
