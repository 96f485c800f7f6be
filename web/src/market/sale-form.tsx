import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { refreshAccount } from "../account/session";
import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { credits, percent } from "../lib/format";
import { useConsent } from "../lib/use-consent";
import { useLoad } from "../lib/use-load";
import { isForPoints } from "../tournament/points";
import { Await } from "../ui/await";
import { Choice } from "../ui/choice";
import { Check } from "../ui/fields";
import { Figure } from "../ui/figures";
import { Form } from "../ui/form";
import { Notice } from "../ui/notice";
import { toast } from "../ui/toasts";
import { useFloor, useMarket } from "./context";

type Sale = Schema<"SaleAnswer">;

const FRACTIONS = [
  [0.25, "A quarter"],
  [0.5, "Half"],
  [1, "All"],
] as const;

const SHORTFALLS = {
  closedQuestion: "The part that is on closed questions stays until they are resolved.",
  limit: "The rest would push a price past its limit.",
};

function SaleTerms({ sale }: { sale: Sale }): JSX.Element {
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

function covers(agreed: Sale, latest: Sale): boolean {
  return (
    latest.cash >= agreed.cash &&
    latest.cash < 0 === agreed.cash < 0 &&
    percent(latest.sold) === percent(agreed.sold)
  );
}

function cashText({ cash }: Sale, forPoints: boolean): string {
  const amount = credits(Math.abs(cash));
  if (forPoints) return cash < 0 ? `use ${amount} more of the cap` : `free ${amount} of the cap`;
  return cash < 0 ? `pay in ${amount} credits` : `get ${amount} credits`;
}

/** Sells for no less than the figure on show, which changes only when the seller says so. */
export function SaleForm({ onSold }: { onSold: () => void }): JSX.Element {
  const { live } = useFloor();
  const { id, version } = live.market.value;
  const forPoints = isForPoints(live.market.value);
  const [fraction, setFraction] = useState(1);
  const [payingFor, setPayingFor] = useState<Sale>();
  const sell = (body: { dryRun?: boolean; minCash?: number }): Promise<Sale> =>
    answer(api.POST("/v1/markets/{id}/sell", { ...at(id), body: { fraction, ...body } }));
  // A quote is wanted even for a sale that would cost money.
  const quote = useLoad(
    async () => ({ ...(await sell({ dryRun: true, minCash: -1e9 })), fraction }),
    [fraction, version],
  );
  const latest = quote.value?.fraction === fraction ? quote.value : undefined;
  const { agreed, accept } = useConsent(fraction, latest, covers);
  const paysIn = agreed !== undefined && agreed.cash < 0;
  const submit = async (): Promise<void> => {
    const sale = await sell({ minCash: agreed?.cash });
    const amount = credits(Math.abs(sale.cash));
    const cash =
      sale.cash < 0 ? `You paid in ${amount} credits.` : `You got ${amount} credits back.`;
    toast(forPoints || sale.cash === 0 ? "Sold." : `Sold. ${cash}`);
    refreshAccount();
    live.reload();
    onSold();
  };
  return (
    <Form
      action={paysIn && !forPoints ? "Pay in and sell" : "Confirm sale"}
      submit={submit}
      disabled={!agreed || (paysIn && payingFor !== agreed)}
      moved={accept && latest && { accept, text: `You would now ${cashText(latest, forPoints)}.` }}
    >
      <Choice
        label="How much to sell"
        options={FRACTIONS}
        value={fraction}
        onChange={setFraction}
      />
      <Await loaded={quote}>{(sale) => <SaleTerms sale={agreed ?? sale} />}</Await>
      {paysIn && (
        <Check
          label={`I agree to ${cashText(agreed, forPoints)}`}
          checked={payingFor === agreed}
          onChange={(checked) => setPayingFor(checked ? agreed : undefined)}
        />
      )}
    </Form>
  );
}
