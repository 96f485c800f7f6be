import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { account, accountId, refreshAccount } from "../account/session";
import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { count, credits, percent, signedCredits } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { isForPoints } from "../tournament/points";
import { Await } from "../ui/await";
import { Card } from "../ui/card";
import { Choice } from "../ui/choice";
import { DialogButton } from "../ui/dialog-button";
import { Figure, Profit } from "../ui/figures";
import { Form } from "../ui/form";
import { Notice } from "../ui/notice";
import { toast } from "../ui/toasts";
import { useFloor, useMarket, usePulse } from "./context";

const FRACTIONS = [
  [0.25, "A quarter"],
  [0.5, "Half"],
  [1, "All"],
] as const;

const SHORTFALLS = {
  closedQuestion: "The part that is on closed questions stays until they are resolved.",
  limit: "The rest would push a price past its limit.",
};

function SaleTerms({ sale }: { sale: Schema<"SaleAnswer"> }): JSX.Element {
  const forPoints = isForPoints(useMarket());
  return (
    <>
      {!forPoints && (
        <dl class="lines">
          <Figure label={sale.cash < 0 ? "You pay in" : "You get now"}>
            {credits(Math.abs(sale.cash))}
          </Figure>
        </dl>
      )}
      {sale.shortfall && (
        <Notice tone="info">
          {sale.shortfall === "limit" && `Only ${percent(sale.sold)} can be sold. `}
          {SHORTFALLS[sale.shortfall]}
        </Notice>
      )}
      <p class="aside">
        Selling undoes your bets at today’s prices.{" "}
        {forPoints
          ? "That frees your cap, and your points follow when the market settles."
          : "Whatever is not yet certain to be yours, profit included, follows as the questions resolve."}
      </p>
    </>
  );
}

function SaleForm({ onSold }: { onSold: () => void }): JSX.Element {
  const { live } = useFloor();
  const { id, version } = live.market.value;
  const [fraction, setFraction] = useState(1);
  const sell = (body: { dryRun?: boolean; minCash?: number }): Promise<Schema<"SaleAnswer">> =>
    answer(api.POST("/v1/markets/{id}/sell", { ...at(id), body: { fraction, ...body } }));
  // A quote is wanted even for a sale that would cost money.
  const quote = useLoad(
    async () => ({ ...(await sell({ dryRun: true, minCash: -1e9 })), fraction }),
    [fraction, version],
  );
  const submit = async (): Promise<void> => {
    const { cash } = await sell({ minCash: quote.value?.cash });
    toast(cash <= 0 ? "Sold." : `Sold. You got ${credits(cash)} credits back.`);
    refreshAccount();
    live.reload();
    onSold();
  };
  return (
    <Form action="Confirm sale" submit={submit} disabled={quote.value?.fraction !== fraction}>
      <Choice
        label="How much to sell"
        options={FRACTIONS}
        value={fraction}
        onChange={setFraction}
      />
      <Await loaded={quote}>{(sale) => <SaleTerms sale={sale} />}</Await>
    </Form>
  );
}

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
