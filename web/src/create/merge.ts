// Adds a file, a pasted list or existing questions to a draft, without losing what it holds.
import { maxIndex } from "d3-array";

import type { NewMarket } from "../api/types";
import {
  BLANK_MARKET,
  FACTORS_MAX,
  factorsOf,
  type MarketDraft,
  scenariosOf,
  withFactorsFrom,
  withScenariosFrom,
} from "./market-draft";
import type { QuestionDraft } from "./question-draft";

type Named = { name?: string }[];

/** A file's market as a draft. `questions` are its indicators. */
export function draftOfFile(file: NewMarket, questions: QuestionDraft[]): MarketDraft {
  const { title, description, topics, subsidy, total, regions, latent = {} } = file;
  const { kind = "continuous", classes = [] } = latent;
  const likeliest = maxIndex(classes, ({ weight }) => weight);
  return {
    ...{ title, description, topics, subsidy, total },
    latent: { ...latent, kind },
    regions: kind === "classes" ? {} : { [kind]: regions },
    questions: questions.map((question) => ({
      ...question,
      estimate: question.estimate ?? question.byScenario?.[likeliest],
    })),
  };
}

/** Lists `own` and then the new ones of `added`. Gives the place of each in `own`, and in `added`. */
function unite(own: Named, added: Named): [fromOwn: number[], fromAdded: number[]] {
  const keysOf = (list: Named) => list.map(({ name = "" }) => name.trim().toLowerCase());
  const [ownKeys, addedKeys] = [keysOf(own), keysOf(added)];
  const keys = [...ownKeys, ...addedKeys.filter((key) => !ownKeys.includes(key))];
  return [
    keys.map((_, place) => (place < own.length ? place : -1)),
    keys.map((key) => addedKeys.indexOf(key)),
  ];
}

/** Gives both drafts the same scenarios in the same order. They are matched by name. */
function alignScenarios(own: MarketDraft, added: MarketDraft): [MarketDraft, MarketDraft] {
  const isUsed = own.latent.classes ?? own.questions.some(({ byScenario }) => byScenario);
  const kept = isUsed ? scenariosOf(own.latent) : [];
  const aligned = withScenariosFrom(added, unite(kept, scenariosOf(added.latent))[1]);
  const classes = scenariosOf(aligned.latent).map((scenario, place) => kept[place] ?? scenario);
  return [{ ...own, latent: { ...own.latent, classes } }, aligned];
}

/** The same for scales. */
function alignFactors(own: MarketDraft, added: MarketDraft): [MarketDraft, MarketDraft] {
  const isUsed = own.latent.factors ?? own.questions.some(({ loadings }) => loadings);
  const kept = isUsed ? factorsOf(own.latent) : [];
  const [fromOwn, fromAdded] = unite(kept, factorsOf(added.latent));
  if (fromOwn.length > FACTORS_MAX) {
    throw new Error(
      `With the scales on this page, that would make ${fromOwn.length}, and a market can have ${FACTORS_MAX}. Give them the same names, or start over.`,
    );
  }
  const [first, second] = [withFactorsFrom(own, fromOwn), withFactorsFrom(added, fromAdded)];
  const factors = factorsOf(second.latent).map((factor, place) => kept[place] ?? factor);
  const correlations = first.latent.correlations?.map(
    (typed, pair) => typed || (second.latent.correlations?.[pair] ?? 0),
  );
  return [{ ...first, latent: { ...first.latent, factors, correlations } }, second];
}

/** `typed`, with its blanks filled from `given`. */
function filled<T extends object>(typed: T, given: T): T {
  const entries = Object.entries(typed).filter(([, value]) => value !== undefined && value !== "");
  return { ...given, ...Object.fromEntries(entries) };
}

/** Whether a row is as the page offered it. */
function isBlank({ title, criteria, answers, estimate, byScenario }: QuestionDraft): boolean {
  return !(title?.trim() || criteria || estimate || byScenario) && answers.kind === "yesNo";
}

/** Those that `draft` lacks. An existing question is known by its id, and any other by its title. */
export function newQuestions(draft: MarketDraft, added: MarketDraft): QuestionDraft[] {
  const keyOf = ({ questionId, title = "" }: QuestionDraft): string =>
    questionId ? `id ${questionId}` : `title ${title.trim().toLowerCase()}`;
  const keys = new Set(draft.questions.map(keyOf));
  return added.questions.filter((question) => !keys.has(keyOf(question)));
}

/**
 * Adds the questions that are new. What has been typed stays, and `added` fills the blanks. Its
 * scenarios or scales join those of the draft, which then takes its shape.
 */
export function merged(draft: MarketDraft, added: MarketDraft): MarketDraft {
  const kept = { ...draft, questions: draft.questions.filter((question) => !isBlank(question)) };
  const align = { continuous: undefined, classes: alignScenarios, factors: alignFactors };
  const [own, other] = align[added.latent.kind]?.(kept, added) ?? [kept, added];
  // Plain questions suit any shape, unless they come first and with a scale of their own.
  const hasScale = Object.keys(added.latent).length > 1 && own.questions.length === 0;
  const kind = added.latent.kind !== "continuous" || hasScale ? added.latent.kind : own.latent.kind;
  const regionsOf = (shape: keyof MarketDraft["regions"]) => {
    const typed = own.regions[shape] ?? [];
    const names = typed.map(({ name }) => name);
    return [...typed, ...(other.regions[shape] ?? []).filter(({ name }) => !names.includes(name))];
  };
  return {
    ...filled(own, other),
    subsidy: own.subsidy === BLANK_MARKET.subsidy ? (other.subsidy ?? own.subsidy) : own.subsidy,
    latent: { ...filled(own.latent, other.latent), kind },
    regions: { continuous: regionsOf("continuous"), factors: regionsOf("factors") },
    questions: [...own.questions, ...newQuestions(own, other)],
  };
}
