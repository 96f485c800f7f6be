import { greatest } from "d3-array";

import type { Market, Schema } from "../api/types";
import { changeTexts, YES_NO } from "../forecast/answers";
import {
  latentsOf,
  sizeOfChange,
  spreadOf,
  spreadText,
  valueText,
  viewAt,
} from "../forecast/latent";
import { sharesText } from "../forecast/shares";
import { count, percent } from "../lib/format";

type Trade = Schema<"TradeFacts"> &
  Pick<Schema<"LedgerLine">, "questionTitle" | "reworded" | "answers">;
type Bet = Schema<"Bet">;

function titleText({ questionTitle, reworded }: Trade): string {
  if (questionTitle === undefined) return "one question";
  return `“${questionTitle}”${reworded ? " (since reworded)" : ""}`;
}

/** A bet that is not a purchase of shares, as a noun. */
export function moveName(trade: Trade): string {
  switch (trade.kind) {
    case "latent":
      return "The curve";
    case "cloud":
      return "The ellipse";
    case "weights":
      return "The scenarios’ chances";
    case "scenario":
      return "A proposed scenario";
    case "news":
    case "price":
      return `The price of ${titleText(trade)}`;
    default:
      return trade.questionTitle === undefined
        ? "The questions’ odds"
        : `How ${titleText(trade)} depends on the big picture`;
  }
}

function tradedText(trade: Trade, market?: Market): string {
  const { shares = [] } = trade;
  const [only] = shares;
  if (!only) return "";
  if (shares.length > 1) return `shares of ${count(shares.length, "question")}`;
  const question = market?.indicators.find(({ questionId }) => questionId === only.questionId);
  const title = titleText({ questionTitle: question?.title, ...trade });
  // A notification has neither, and tells only of orders, which are on yes/no questions.
  const answers = question?.answers ?? trade.answers ?? YES_NO;
  return `${sharesText(answers, only.shares)} on ${title}`;
}

/** What a trade was, from the few facts that a ledger line or a notification has: "bought …". */
export function tradeText(trade: Trade, market?: Market): string {
  const { kind, sold = 0, soldMoves } = trade;
  const shares = tradedText(trade, market);
  if (kind !== "sale") {
    const name = moveName(trade);
    return shares ? `bought ${shares}` : `bet on ${name.charAt(0).toLowerCase()}${name.slice(1)}`;
  }
  const drags = soldMoves && (sold < 1 ? `${percent(sold)} of the drags` : "the drags");
  const parts = [shares, drags].filter(Boolean);
  return parts.length > 0 ? `sold ${parts.join(", and ")}` : "took out what was already certain";
}

/** To follow a trade's words, if an order made it. */
export function fillText({ orderId, counterOrderId, questionId }: Trade): string {
  if (orderId === undefined) return "";
  if (counterOrderId) return ", by a limit order that met another";
  return questionId ? ", by a limit order" : ", by a standing order";
}

/** The largest change in the scenarios' chances: "“War” from 20% to 30%". Empty if none shows. */
function weightChange({ before = {}, after = {} }: Bet): string {
  const changes = after.classes?.map(({ name, weight }, index) => ({
    name,
    weight,
    was: before.classes?.[index]?.weight ?? 0,
  }));
  const most = greatest(changes ?? [], ({ weight, was }) => sizeOfChange(was, weight));
  if (!most || percent(most.was) === percent(most.weight)) return "";
  return `“${most.name}” from ${percent(most.was)} to ${percent(most.weight)}`;
}

/** How far a bet moved each latent, leaving out those where it does not show. */
function latentChange({ latent }: Market, bet: Bet): string {
  const { before = {}, after = {} } = bet;
  if (latent.kind === "classes") return weightChange(bet);
  return latentsOf(latent)
    .flatMap((one, factor) => {
      const [from, to] = [before, after].map((view) => spreadOf(viewAt(view, factor)));
      if (!from || !to || spreadText(one, from) === spreadText(one, to)) return [];
      const name = latent.factors ? `“${one.name ?? ""}”` : "the curve";
      return `${name} from ${valueText(one, from.mean)} to ${spreadText(one, to)}`;
    })
    .join(", and ");
}

/** What a bet or a sale in this market did, to follow its trader's name. */
export function betText(market: Market, bet: Bet): string {
  const { kind, before = {}, after = {}, shares, byLoadings } = bet;
  const question = market.indicators.find(({ questionId }) => questionId === bet.questionId);
  const [from, to] = question ? changeTexts(question.answers, before, after) : [];
  const change = `from ${from ?? ""} to ${to ?? ""}`;
  if (kind === "sale" || shares) {
    const moved = kind !== "sale" && from !== to;
    return `${tradeText(bet, market)}${moved ? `, moving it ${change}` : ""}`;
  }
  if (kind === "scenario") return "proposed a scenario";
  if (kind === "news" || kind === "price") return `moved ${titleText(bet)} ${change}`;
  const shift = latentChange(market, bet);
  if (kind === "cloud") return shift ? `moved ${shift}` : "tilted the ellipse";
  if (kind === "latent" || kind === "weights")
    return `moved ${shift || "the big picture a little"}`;
  const changed = question
    ? `changed how ${titleText(bet)} depends on the big picture`
    : "changed the questions’ odds";
  if (shift) return `${changed}, which moved ${shift}`;
  return byLoadings ? `${changed}, which moved the big picture a little` : changed;
}
