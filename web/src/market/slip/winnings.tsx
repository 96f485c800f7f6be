import { maxIndex, min, zip } from "d3-array";
import type { JSX } from "preact";

import type { Indicator } from "../../api/types";
import { AnswerChart } from "../../forecast/answer-chart";
import { mostOf, sharesText, type Span, spanOf, spanText } from "../../forecast/shares";
import { credits, percent } from "../../lib/format";
import { isForPoints, unitOf } from "../../tournament/points";
import { useMarketContext, useMarket } from "../context";
import type { Draft, Quote } from "../quote";

interface Props {
  indicator: Indicator;
  draft: Draft;
}

function toneOf({ answers }: Indicator, span: Span | undefined): string {
  if (answers.kind !== "yesNo" || !span) return "market";
  return span[0] === 1 ? "yes" : "no";
}

function resultText({ stake, shares = 0 }: Quote, isEven: boolean, forPoints: boolean): string {
  const [gain, loss] = [credits(shares - stake), credits(stake)];
  if (!isEven) return `At best you gain ${gain}, and at worst you lose the ${loss}.`;
  if (forPoints) return `You score ${gain} if you are right, and lose the ${loss} if not.`;
  return `That is ${gain} of profit. If you are wrong, you lose the ${loss}.`;
}

/** Shares of every answer are sure to pay, so the exchange pays for them at once. */
function CompleteSets({
  indicator,
  bought,
}: {
  indicator: Indicator;
  bought: number[];
}): JSX.Element | null {
  const { position } = useMarketContext();
  const forPoints = isForPoints(useMarket());
  const held = position.value?.holdings?.find((one) => one.questionId === indicator.questionId);
  const sure = min(zip(held?.shares ?? [], bought), ([old = 0, added = 0]) => old + added) ?? 0;
  if (!held || sure < 0.005) return null;
  return (
    <p class="aside">
      You already hold {sharesText(indicator.answers, held.shares)}. With these, {credits(sure)} is
      yours whatever happens, so it {forPoints ? "comes off your cap" : "is paid to you"} at once,
      out of what they win.
    </p>
  );
}

/** What a purchase of shares costs and pays: "20 credits wins 34.10 if YES". */
export function Winnings({ indicator, draft }: Props): JSX.Element {
  const { live, quoter } = useMarketContext();
  const market = live.market.value;
  const { answers } = indicator;
  const quote = quoter.quote.value;
  const shares = quote?.sharesByAnswer ?? [];
  const span = draft.span ?? spanOf(shares, answers);
  const best = maxIndex(shares);
  if (!quote || mostOf(shares) === 0) {
    const unasked = draft.move.kind === "buy" && draft.move.amount === 0;
    return (
      <div class={`winnings ${toneOf(indicator, span)}`}>
        <p class="aside">
          {unasked && "Type an amount to see what it wins."}
          {quote && "This buys nothing: the market is already there."}
        </p>
      </div>
    );
  }
  return (
    <>
      <div class={`winnings ${toneOf(indicator, span)}`} role="status">
        <p class={quoter.current.value ? undefined : "lagging"}>
          <span data-stake>{credits(quote.stake)}</span> {unitOf(market)} wins {!span && "up to "}
          <b data-wins>{credits(mostOf(shares))}</b>{" "}
          <span class="condition">if {spanText(answers, span ?? [best, best])}</span>
        </p>
        <p class="aside">{resultText(quote, span !== undefined, isForPoints(market))}</p>
      </div>
      <CompleteSets indicator={indicator} bought={shares} />
      {!span && (
        <div class="folds">
          <h3>What it pays, by the answer</h3>
          <AnswerChart
            label={`It pays most if ${spanText(answers, [best, best])}`}
            {...{ answers, height: 90 }}
            layers={[{ tone: "yours", values: shares }]}
          />
        </div>
      )}
      {span && (
        <p class="aside folds">
          It is a good bet if the real chance is above {percent(quote.stake / mostOf(shares))}. You
          can sell while the question is open.
        </p>
      )}
    </>
  );
}
