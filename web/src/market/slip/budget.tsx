import type { JSX } from "preact";

import { server } from "../../account/session";
import { credits, percent } from "../../lib/format";
import { isForPoints } from "../../tournament/points";
import { Check, NumberField } from "../../ui/fields";
import { Notice } from "../../ui/notice";
import { useFloor, useFunds } from "../context";
import type { Draft } from "../desk";
import { AMOUNT_DEFAULT } from "../questions/sides";

const AMOUNTS = [10, AMOUNT_DEFAULT, 100];

/** The amount of a yes or no, or the cap on a drag. */
export function Budget({ draft }: { draft: Draft }): JSX.Element {
  const { live, desk } = useFloor();
  const { move, side, budget } = draft;
  const setBudget = (amount: number | undefined): void => {
    // A button's bet aims at near certainty, so it must never go uncapped.
    desk.set({ ...draft, budget: side ? (amount ?? 0) : amount });
  };
  return (
    <div class={side ? "stack" : "stack folds"}>
      <div class="budget">
        <NumberField
          label={side ? "Amount" : `${isForPoints(live.market.value) ? "Risk" : "Stake"} at most`}
          placeholder="No cap"
          value={budget}
          onChange={setBudget}
        />
        {AMOUNTS.map((amount) => (
          <button
            key={amount}
            type="button"
            class="button small"
            aria-pressed={budget === amount}
            onClick={() => setBudget(budget === amount && !side ? undefined : amount)}
          >
            {amount}
          </button>
        ))}
      </div>
      {(move.kind === "news" || move.kind === "price") &&
        live.market.value.indicators.length > 1 && (
          <Check
            label="Only this question; leave the others as they are"
            checked={move.kind === "price"}
            onChange={(alone) =>
              desk.set({ ...draft, move: { ...move, kind: alone ? "price" : "news" } })
            }
          />
        )}
      {move.kind === "latent" && live.market.value.latent.factors && (
        <Check
          label="Only this scale; hold the others still"
          checked={move.holdOthers ?? false}
          onChange={(holdOthers) => desk.set({ ...draft, move: { ...move, holdOthers } })}
        />
      )}
    </div>
  );
}

/** Offers a cap when the stake is a large part of what the trader has. */
export function HighStake({ draft }: { draft: Draft }): JSX.Element | null {
  const { live, desk } = useFloor();
  const { tournament } = live.market.value;
  const stake = desk.quote.value?.stake ?? 0;
  const balance =
    useFunds() ?? tournament?.cap ?? tournament?.bankroll ?? server.value?.grant ?? Infinity;
  if (stake <= (draft.budget === undefined ? balance / 4 : balance)) return null;
  const cap = draft.budget === undefined ? Number((balance / 10).toPrecision(1)) : balance;
  return (
    <Notice tone="warn">
      That is {stake > balance ? "more than" : `${percent(stake / balance)} of`} your{" "}
      {isForPoints({ tournament })
        ? `limit of ${credits(balance)} points`
        : `${credits(balance)} credits`}
      .{" "}
      <button type="button" class="link" onClick={() => desk.set({ ...draft, budget: cap })}>
        Cap it at {credits(cap)}
      </button>
    </Notice>
  );
}
