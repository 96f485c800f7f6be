import type { JSX } from "preact";

import { server } from "../../account/session";
import type { Estimate, Market } from "../../api/types";
import { credits, percent } from "../../lib/format";
import { isForPoints, unitOf } from "../../tournament/points";
import { Check, NumberField } from "../../ui/fields";
import { Notice } from "../../ui/notice";
import { useMarketContext, useFunds } from "../context";
import { AMOUNT_DEFAULT } from "../bet-quoter";
import { type Draft, limitOf } from "../quote";

const AMOUNTS = [10, AMOUNT_DEFAULT, 100];

function withLimit(draft: Draft, limit: number | undefined): Draft {
  const { move } = draft;
  if (move.kind !== "buy") return { ...draft, budget: limit };
  return { ...draft, move: { ...move, amount: limit ?? 0 } };
}

/** Whether a price can be moved by itself. On a scale, a choice's answers only move as news. */
function mayStandAlone({ indicators, latent }: Market, { distribution }: Estimate): boolean {
  return indicators.length > 1 && (!distribution || latent.kind === "classes");
}

/** The amount of a purchase, or the cap on a drag. */
export function Budget({ draft }: { draft: Draft }): JSX.Element {
  const { live, quoter } = useMarketContext();
  const { move } = draft;
  const [buying, budget] = [move.kind === "buy", limitOf(draft)];
  const setBudget = (amount: number | undefined): void => {
    quoter.set(withLimit(draft, amount));
  };
  return (
    <div class={buying ? "stack" : "stack folds"}>
      <div class="budget">
        <NumberField
          label={buying ? "Amount" : `${isForPoints(live.market.value) ? "Risk" : "Stake"} at most`}
          name={buying ? "amount" : "budget"}
          placeholder={buying ? undefined : "No cap"}
          unit={unitOf(live.market.value)}
          value={budget}
          onChange={setBudget}
        />
        {AMOUNTS.map((amount) => (
          <button
            key={amount}
            type="button"
            class="button small"
            aria-pressed={budget === amount}
            onClick={() => setBudget(budget === amount && !buying ? undefined : amount)}
          >
            {amount}
          </button>
        ))}
      </div>
      {(move.kind === "news" || move.kind === "price") &&
        mayStandAlone(live.market.value, move) && (
          <Check
            label="Only this question (a drag, not shares)"
            checked={move.kind === "price"}
            onChange={(alone) =>
              quoter.set({ ...draft, move: { ...move, kind: alone ? "price" : "news" } })
            }
          />
        )}
      {move.kind === "latent" && live.market.value.latent.factors && (
        <Check
          label="Only this scale; hold the others still"
          checked={move.holdOthers ?? false}
          onChange={(holdOthers) => quoter.set({ ...draft, move: { ...move, holdOthers } })}
        />
      )}
    </div>
  );
}

/** Offers a cap when the stake is a large part of what the trader has. */
export function HighStake({ draft }: { draft: Draft }): JSX.Element | null {
  const { live, quoter } = useMarketContext();
  const { tournament } = live.market.value;
  const stake = quoter.quote.value?.stake ?? 0;
  const balance =
    useFunds() ?? tournament?.cap ?? tournament?.bankroll ?? server.value?.grant ?? Infinity;
  if (stake <= (limitOf(draft) === undefined ? balance / 4 : balance)) return null;
  const cap = limitOf(draft) === undefined ? Number((balance / 10).toPrecision(1)) : balance;
  return (
    <Notice tone="warn">
      That is {stake > balance ? "more than" : `${percent(stake / balance)} of`} your{" "}
      {isForPoints({ tournament })
        ? `limit of ${credits(balance)} points`
        : `${credits(balance)} credits`}
      .{" "}
      <button type="button" class="link" onClick={() => quoter.set(withLimit(draft, cap))}>
        Cap it at {credits(cap)}
      </button>
    </Notice>
  );
}
