import type { JSX } from "preact";

import { account, accountId } from "../account/session";
import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { count, credits, signedCredits } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { isForPoints } from "../tournament/points";
import { Card } from "../ui/card";
import { DialogButton } from "../ui/dialog-button";
import { Figure, Profit } from "../ui/figures";
import { useMarket, usePulse } from "./context";
import { SaleForm } from "./sale-form";

/** From the worst to the best that a position may yet pay, or score. */
export function rangeText({
  prospects,
  paidIn,
  tournament,
}: Schema<"Position">): string | undefined {
  const text = (value: number): string =>
    isForPoints({ tournament }) ? signedCredits(value - paidIn) : credits(value);
  return prospects && `${text(prospects.worstCase)} to ${text(prospects.bestCase)}`;
}

function Credits({ position }: { position: Schema<"Position"> }): JSX.Element {
  const { prospects, paidIn, profit } = position;
  if (!prospects)
    return (
      <Figure label="Profit">
        <Profit amount={profit ?? -paidIn} />
      </Figure>
    );
  return (
    <>
      <Figure label={paidIn < 0 ? "Profit paid so far" : "Paid in"}>
        {credits(Math.abs(paidIn))}
      </Figure>
      <Figure label="Expected payout" note={`From ${rangeText(position) ?? ""}`}>
        {credits(prospects.expectedValue)}
      </Figure>
      {prospects.lockedInProfit >= 0.005 && (
        <Figure label="Profit locked in">
          <Profit amount={prospects.lockedInProfit} />
        </Figure>
      )}
    </>
  );
}

function Points({ position }: { position: Schema<"Position"> }): JSX.Element {
  const { prospects, paidIn, tournament } = position;
  if (!prospects)
    return (
      <Figure label="Points">
        <Profit amount={-paidIn} />
      </Figure>
    );
  return (
    <>
      <Figure label="Expected points" note={`From ${rangeText(position) ?? ""}`}>
        <Profit amount={prospects.expectedValue - paidIn} />
      </Figure>
      <Figure label="Cap used" note={`Of ${credits(tournament?.cap ?? 0)} points`}>
        {credits(Math.max(paidIn, 0))}
      </Figure>
    </>
  );
}

export function PositionCard(): JSX.Element | null {
  const { id } = useMarket();
  const holder = accountId.value;
  const { value: position, reload } = useLoad(
    holder ? () => answer(api.GET("/v1/markets/{id}/position", at(id))) : undefined,
    [holder, account.value?.balance, usePulse()],
  );
  if (!position?.betCount) return null;
  const { prospects } = position;
  return (
    <Card
      title="Your position"
      class="position"
      tools={<span class="aside">{count(position.betCount, "bet")}</span>}
    >
      <dl class="lines">
        {isForPoints(position) ? <Points position={position} /> : <Credits position={position} />}
      </dl>
      {prospects?.sellable && (
        <DialogButton
          class="button"
          text={
            prospects.saleCash > 0 && !isForPoints(position)
              ? `Sell for ${credits(prospects.saleCash)}`
              : "Sell"
          }
          title="Sell your position"
        >
          {(close) => (
            <SaleForm
              onSold={() => {
                close();
                reload();
              }}
            />
          )}
        </DialogButton>
      )}
      {prospects?.sellable === false && <p class="aside">Nothing is left to sell.</p>}
    </Card>
  );
}
