import type { Estimate, Market, Move, Schema } from "../api/types";
import type { Span } from "../forecast/shares";
import { isSameBet, isSameQuestion } from "./drift";

/** A bet that is being thought about. */
export interface Draft {
  move: Move;
  budget?: number;
  /** The answers that a `buy` is of. */
  span?: Span;
}

export interface Quote extends Schema<"BetAnswer"> {
  draft: Draft;
  /** The market as the page showed it when the quote was asked for. */
  from: Market;
  /** What a `conditional` move that stops short reaches, given its condition. */
  given?: Estimate;
}

/** Of the stake. */
const SLIPPAGE = 0.01;
/** Of a purchase's profit if it is right. */
const PROFIT_SLIPPAGE = 0.02;

export function buysShares({ kind }: Move): boolean {
  return kind === "buy" || kind === "news";
}

/** The most that a draft may spend: a purchase's amount, or a cap. */
export function limitOf({ move, budget }: Draft): number | undefined {
  return move.kind === "buy" ? move.amount : budget;
}

export function maxStakeOf({ stake }: Quote): number {
  return Number((stake * (1 + SLIPPAGE)).toFixed(6));
}

export function minSharesOf({ shares = 0, stake }: Quote): number {
  return Math.floor((shares - PROFIT_SLIPPAGE * Math.max(0, shares - stake)) * 1e6) / 1e6;
}

/** Whether someone who agreed to one quote has agreed to a later one of the same draft. */
export function covers(agreed: Quote, latest: Quote): boolean {
  const { move } = agreed.draft;
  if (latest.stake > maxStakeOf(agreed)) return false;
  if (move.kind !== "buy") return isSameBet(agreed.from, agreed, latest.from);
  return (
    (latest.shares ?? 0) >= minSharesOf(agreed) &&
    isSameQuestion(agreed.from, latest.from, move.questionId)
  );
}

export function stopsShort({ reach, shortfall, draft }: Quote): boolean {
  return draft.move.kind !== "buy" && (reach < 1 || shortfall !== undefined);
}

/** Quotes of drafts with the same subject can stand in for each other until the next arrives. */
export function subjectOf(draft: Draft | undefined): string {
  if (!draft) return "";
  const { move, span } = draft;
  return [move.kind, questionOf(move), span, move.kind === "latent" && move.factor].join();
}

/** The one question that a move is about, if it is. */
export function questionOf(move: Move | undefined): string | undefined {
  if (move?.kind === "state") return move.indicators[0]?.questionId;
  return move && "questionId" in move ? move.questionId : undefined;
}

/** One question as a quote leaves it. */
export function viewIn(quote: Quote | undefined, id: string): Schema<"IndicatorView"> | undefined {
  return quote?.indicators[quote.from.indicators.findIndex(({ questionId }) => questionId === id)];
}
