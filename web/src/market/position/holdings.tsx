import type { ComponentChildren, JSX } from "preact";

import { answer, api } from "../../api/client";
import type { Market, Schema } from "../../api/types";
import { sharesText } from "../../forecast/shares";
import { capitalised, credits, fromNow, percent } from "../../lib/format";
import { useLoad } from "../../lib/use-load";
import { Figure, Profit } from "../../ui/figures";
import { Shortlist } from "../../ui/shortlist";
import { useMarket } from "../context";
import { betText, moveName } from "../trade-text";
import type { Lot } from "./sale-form";

type Position = Schema<"Position">;

interface Props {
  position: Position;
  onSell: (lot: Lot) => void;
}

const ROWS_AT_FIRST = 6;
/** A drag from before this many of the holder’s trades is named only by its kind. */
const TRADES_READ = 100;

function Row(props: {
  figures: Pick<Schema<"Holding">, "cost" | "value" | "profit">;
  tool?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  const { cost, value, profit } = props.figures;
  return (
    <li>
      <p>{props.children}</p>
      <dl>
        <Figure label="Cost">{credits(cost)}</Figure>
        <Figure label="Value">{credits(value)}</Figure>
        <Figure label="Profit">
          <Profit amount={profit} />
        </Figure>
      </dl>
      {props.tool}
    </li>
  );
}

export function heldText({ indicators }: Market, holding: Schema<"Holding">): string {
  const question = indicators.find(({ questionId }) => questionId === holding.questionId);
  return question ? sharesText(question.answers, holding.shares) : "";
}

/** Shares, question by question, each with its own Sell. */
export function Holdings({ position: { holdings = [] }, onSell }: Props): JSX.Element | null {
  const market = useMarket();
  if (holdings.length === 0) return null;
  return (
    <section class="holdings" aria-label="Shares">
      <h3>Shares</h3>
      <Shortlist items={holdings} first={ROWS_AT_FIRST}>
        {(shown) => (
          <ul>
            {shown.map((holding) => {
              const { questionId, questionTitle, sellable } = holding;
              const sell = (
                <button
                  type="button"
                  class="button small"
                  aria-label={`Sell: ${questionTitle}`}
                  onClick={() => onSell({ questionId })}
                >
                  Sell
                </button>
              );
              return (
                <Row key={questionId} figures={holding} tool={sellable && sell}>
                  {questionTitle}
                  <b>{heldText(market, holding)}</b>
                  {!sellable && <small>Closed. Paid when its answer is final.</small>}
                </Row>
              );
            })}
          </ul>
        )}
      </Shortlist>
    </section>
  );
}

/** The bets that are not shares, newest first. They offset each other, so they are sold together. */
export function Drags({ position, onSell }: Props): JSX.Element | null {
  const market = useMarket();
  const { moves = [], account, prospects } = position;
  const newest = moves.at(-1)?.version;
  const params = { path: { id: market.id }, query: { accountId: account.id, limit: TRADES_READ } };
  const { value: bets } = useLoad(
    newest ? () => answer(api.GET("/v1/markets/{id}/bets", { params })) : undefined,
    [newest],
  );
  const nameOf = (move: (typeof moves)[number]): string => {
    const bet = bets?.items.find(({ version }) => version === move.version);
    return bet ? capitalised(betText(market, bet)) : moveName(move);
  };
  if (moves.length === 0) return null;
  return (
    <section class="holdings" aria-label="Drags">
      <header>
        <h3>Drags</h3>
        {prospects?.sellable && (
          <button type="button" class="button small" onClick={() => onSell({ only: "moves" })}>
            Sell drags
          </button>
        )}
      </header>
      <Shortlist items={moves.toReversed()} first={ROWS_AT_FIRST}>
        {(shown) => (
          <ul>
            {shown.map((move) => (
              <Row key={move.version} figures={move}>
                {nameOf(move)}
                <small>
                  {fromNow(move.at)}
                  {move.share < 1 && ` · ${percent(move.share)} of it still held`}
                </small>
              </Row>
            ))}
          </ul>
        )}
      </Shortlist>
      <p class="aside">A drag’s value is what it pays on average at today’s prices.</p>
    </section>
  );
}
