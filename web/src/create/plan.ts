import { sum } from "d3-array";

import type { NewMarket } from "../api/types";
import { asRequest, fitted } from "./blanks";

// Versioned, so that a draft from an older page is left alone.
const KEY = "lavex.plan.1";
const SUBSIDY = 250;

export function savedPlan(): NewMarket {
  const saved = sessionStorage.getItem(KEY);
  return saved
    ? (JSON.parse(saved) as NewMarket)
    : { subsidy: SUBSIDY, indicators: [0, 1, 2].map(() => fitted({}, {})) };
}

/** Keeps the form through a reload, or a look at another page. */
export function savePlan(plan: NewMarket | undefined): void {
  if (plan) sessionStorage.setItem(KEY, JSON.stringify(plan));
  else sessionStorage.removeItem(KEY);
}

export function requestOf(plan: NewMarket): NewMarket {
  const lone = plan.indicators.length === 1 && (plan.latent?.kind ?? "continuous") === "continuous";
  const indicators = plan.indicators.map((question) =>
    asRequest(lone ? { ...question, loading: 0 } : question),
  );
  // Chances that do not add up to 100% are taken as proportions.
  const whole = sum(plan.latent?.classes ?? [], ({ weight }) => weight);
  const classes = plan.latent?.classes?.map(({ name, weight }) => ({
    name,
    weight: weight / whole,
  }));
  return { ...plan, latent: { ...plan.latent, classes }, indicators };
}

/** Only what the figures depend on, so that typing a title asks for no new preview. */
export function previewRequestOf(plan: NewMarket): NewMarket {
  const { subsidy, latent = {}, indicators } = requestOf(plan);
  const { name, lowLabel, highLabel, unit, ...model } = latent;
  return {
    subsidy,
    latent: model,
    indicators: indicators.map(({ title, criteria, closesAt, source, ...odds }) => odds),
  };
}

/** A file means the same here as on the command line, though a typed question starts stronger. */
export function withFileDefaults(file: NewMarket): NewMarket {
  return {
    ...file,
    indicators: file.indicators.map((question) => ({ loading: 0.5, ...question })),
  };
}

/** Adds a file's questions. What it says about the market fills in whatever has not been typed. */
export function withFile(plan: NewMarket, file: NewMarket): NewMarket {
  const latent = { ...plan.latent, ...file.latent };
  const kept = plan.indicators.filter(({ title }) => title?.trim());
  return {
    ...plan,
    title: plan.title?.trim() ? plan.title : file.title,
    description: plan.description?.trim() ? plan.description : file.description,
    subsidy: plan.subsidy === SUBSIDY ? (file.subsidy ?? SUBSIDY) : plan.subsidy,
    regions: plan.regions ?? file.regions,
    total: plan.total ?? file.total,
    latent,
    indicators: [...kept, ...file.indicators].map((question) => fitted(question, latent)),
  };
}
