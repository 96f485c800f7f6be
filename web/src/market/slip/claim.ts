import { greatest, sort } from "d3-array";

import type { Indicator, Market, Schema } from "../../api/types";
import {
  axisOf,
  centreOf,
  changeTexts,
  estimateText,
  intervalText,
  isSameEstimate,
} from "../../forecast/answers";
import { type Moments, momentsOf, pairsOf, correlationText } from "../../forecast/moments";
import {
  endName,
  ifEnd,
  latentAt,
  linksText,
  shownScenarios,
  sizeOfChange,
  type Spread,
  spreadOf,
  spreadText,
  viewAt,
  withWeights,
} from "../../forecast/latent";
import { byScenario } from "../../forecast/scenarios";
import { chanceOf, type Span, spanText } from "../../forecast/shares";
import { percent } from "../../lib/format";
import { conditionsOf, isSame } from "../conditions";
import { type Draft, type Quote, questionOf, viewIn } from "../quote";

/** What a bet says, in plain words. */
export interface Claim {
  headline: string;
  detail: string;
}

interface Quotes {
  quote?: Quote;
  /** The same, if it stops short. The claim is then what it reaches. */
  stopped?: Quote;
}

function latentClaim(market: Market, factor: number, to: Spread): Claim {
  const latent = latentAt(market.latent, factor);
  const subject = market.latent.factors ? `“${latent.name ?? ""}”` : "It";
  const from = spreadOf(latent);
  const [shift, stretch] = [(to.mean - from.mean) / from.sd, to.sd / from.sd];
  const degree =
    Math.abs(shift) > 1 ? "much closer" : Math.abs(shift) > 0.3 ? "closer" : "a little closer";
  const lean = `${subject} will end up ${degree} to “${endName(latent, shift > 0 ? "high" : "low")}” than the market thinks`;
  const sureness = stretch < 1 ? "more certain" : "less certain";
  const detail = `You say ${spreadText(latent, to)}. The market says ${spreadText(latent, from)}.`;
  const resized = Math.abs(stretch - 1) > 0.02;
  if (Math.abs(shift) < 0.02 && resized)
    return { headline: `${subject} is ${sureness} than the market thinks.`, detail };
  return { headline: resized ? `${lean}, and is ${sureness}.` : `${lean}.`, detail };
}

/** Leads with the largest change, and lists the others. */
function momentsClaim(market: Market, to: Moments): Claim {
  const from = momentsOf(market.latent);
  const moves = from.means.map((was, factor) => {
    const [mean = 0, sd = 1, wasSd = 1] = [to.means[factor], to.sds[factor], from.sds[factor]];
    const size = Math.abs(mean - was) / wasSd + Math.abs(sd / wasSd - 1);
    return { size, ...latentClaim(market, factor, { mean, sd }) };
  });
  const correlations = pairsOf(from.means.length).map(({ across, up, index }) => {
    const [was = 0, now = 0] = [from.correlations[index], to.correlations[index]];
    const [first, second] = [across, up].map((factor) => latentAt(market.latent, factor).name);
    return {
      size: Math.abs(now - was),
      headline: `“${first}” and “${second}” go together ${now > was ? "more" : "less"} than the market thinks.`,
      detail: `You say that they ${correlationText(now)}. The market says that they ${correlationText(was)}.`,
    };
  });
  const [main, ...rest] = sort([...moves, ...correlations], ({ size }) => -size);
  const others = rest.filter(({ size }) => size > 0.02).map(({ headline }) => headline);
  return { headline: main?.headline ?? "", detail: others.join(" ") || (main?.detail ?? "") };
}

function weightsClaim({ latent }: Market, scenarios: Schema<"Scenario">[]): Claim {
  const changes = shownScenarios(latent.classes).map(({ name, weight, index }) => ({
    name,
    from: weight,
    to: scenarios[index]?.weight ?? 0,
  }));
  const { name, from, to } = greatest(changes, (change) =>
    sizeOfChange(change.from, change.to),
  ) ?? {
    name: "",
    from: 0,
    to: 0,
  };
  return {
    headline: `“${name}” is ${to > from ? "more" : "less"} likely than the market thinks.`,
    detail: `You say ${percent(to)}. The market says ${percent(from)}.`,
  };
}

function estimateWords({ answers }: Indicator, estimate: Schema<"Estimate">): string {
  const centre = estimateText(answers, estimate);
  return estimate.range ? `about ${centre} (${intervalText(answers, estimate.range)})` : centre;
}

function purchaseDetail(indicator: Indicator, [first, last]: Span, quote?: Quote): string {
  // A bet against an answer is told by that answer's own price.
  const span: Span = [first, last];
  const reached = viewIn(quote, indicator.questionId);
  const name = spanText(indicator.answers, span);
  const subject = indicator.range && !indicator.answers.levels ? "your range" : name;
  const was = percent(chanceOf(indicator, span));
  if (!reached) return `The market gives ${subject} ${was}.`;
  return `You move ${subject} from ${was} to ${percent(chanceOf(reached, span))}.`;
}

function questionDetail(
  market: Market,
  indicator: Indicator,
  { move, span }: Draft,
  { quote, stopped }: Quotes,
): string {
  const words = (estimate: Schema<"Estimate">): string => estimateWords(indicator, estimate);
  const { text } = axisOf(indicator.answers);
  const short = viewIn(stopped, indicator.questionId);
  if (span) return purchaseDetail(indicator, span, quote);
  if (move.kind === "curve") {
    const [low, high] = short?.low
      ? [centreOf(short.low), centreOf(short.high)]
      : [move.low, move.high];
    return `${ifEnd(market.latent, "low")}, you say ${text(low)}. ${ifEnd(market.latent, "high")}, ${text(high)}.`;
  }
  if (move.kind === "conditional") {
    const condition = conditionsOf(market).find(({ given }) => isSame(given, move.given));
    return `If “${condition?.name ?? ""}”, you say ${words(stopped?.given ?? move)}. Otherwise you agree with the market.`;
  }
  if (move.kind === "state" && !market.latent.classes) {
    return `${linksText(market.latent, { ...indicator, ...(short ?? move.indicators[0]) })}. Its price stays.`;
  }
  if (move.kind === "state") {
    const [before, aims] = [byScenario(indicator), byScenario(move.indicators[0] ?? {})];
    return shownScenarios(market.latent.classes)
      .flatMap(({ index, name }, order) =>
        isSameEstimate(before[index], aims[order])
          ? []
          : `If “${name}”, you say ${words(byScenario(short ?? {})[index] ?? aims[order] ?? {})}.`,
      )
      .join(" ");
  }
  const reached = viewIn(quote, indicator.questionId);
  if (!reached) return "";
  if (reached.range) return `You say ${words(reached)}. The market says ${words(indicator)}.`;
  return `You move it from ${changeTexts(indicator.answers, indicator, reached).join(" to ")}.`;
}

export function claimOf(market: Market, draft: Draft, quotes: Quotes): Claim {
  const { move } = draft;
  const capped = quotes.stopped?.latent;
  if (move.kind === "latent") {
    const factor = Number(move.factor ?? 0);
    return latentClaim(market, factor, capped ? spreadOf(viewAt(capped, factor)) : move);
  }
  if (move.kind === "cloud")
    return momentsClaim(
      market,
      capped ? momentsOf(capped) : { ...momentsOf(market.latent), ...move },
    );
  if (move.kind === "weights")
    return weightsClaim(
      market,
      capped?.classes ?? withWeights(market.latent.classes ?? [], move.weights),
    );
  if (move.kind === "scenario") {
    const { weight } = capped?.classes?.findLast(({ name }) => name === move.name) ?? move;
    return {
      headline: `There is another scenario: “${move.name}”.`,
      detail: `You give it ${percent(weight)}.`,
    };
  }
  const indicator = market.indicators.find(({ questionId }) => questionId === questionOf(move));
  if (!indicator) return { headline: "", detail: "" };
  return { headline: indicator.title, detail: questionDetail(market, indicator, draft, quotes) };
}
