import type { ComponentChildren, JSX } from "preact";

import type { Market, Schema } from "../../api/types";
import { sharesText } from "../../forecast/shares";
import { credits, fromNow, percent } from "../../lib/format";
import { Figure, Profit } from "../../ui/figures";
import { Shortlist } from "../../ui/shortlist";
import { useMarket } from "../context";
import { moveName } from "../trade-text";
import type { Lot } from "./sale-form";

type Position = Schema<"Position">;

interface Props {
  position: Position;
  onSell: (lot: Lot) => void;
}

const ROWS_AT_FIRST = 6;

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
export function Drags({ position: { moves = [] }, onSell }: Props): JSX.Element | null {
  const market = useMarket();
  if (moves.length === 0) return null;
  return (
    <section class="holdings" aria-label="Drags">
      <header>
        <h3>Drags</h3>
        {market.status === "open" && (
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
                {moveName(move)}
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
