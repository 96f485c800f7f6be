import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { refreshAccount } from "../../account/session";
import { answer, api, at } from "../../api/client";
import { isRefusal, Unconfirmed } from "../../api/errors";
import type { Market, Schema } from "../../api/types";
import { count, credits, percent } from "../../lib/format";
import { useConsent } from "../../lib/use-consent";
import { useLoad } from "../../lib/use-load";
import { isForPoints } from "../../tournament/points";
import { Await } from "../../ui/await";
import { Choice } from "../../ui/choice";
import { Check } from "../../ui/fields";
import { Figure, Profit } from "../../ui/figures";
import { Form } from "../../ui/form";
import { Notice } from "../../ui/notice";
import { toast } from "../../ui/toasts";
import { useMarketContext } from "../context";

/** What to sell: one question's shares, the drags, or with neither field everything. */
export type Lot = Pick<Schema<"SaleRequest">, "questionId" | "only">;

type Sale = Schema<"SaleAnswer"> & { fraction: number };

interface Guards {
  dryRun?: boolean;
  minCash?: number;
  expectedVersion?: number;
}

const FRACTIONS = [
  [0.25, "A quarter"],
  [0.5, "Half"],
  [1, "All"],
] as const;

const SHORTFALLS = {
  closedQuestion:
    "A drag cannot be fully undone once a question has closed. The rest is paid as the answers come in.",
  limit: "Undoing more of your drags would push a price past its limit.",
  cash: "The market has moved so far that undoing your drags in full would cost you. Keep them until the answers are in, or use “Sell drags” to pay in.",
};

/** What a sale of the whole lot leaves of it. Empty if that is nothing. */
function leftText({ indicators }: Market, lot: Lot, { left, fraction }: Sale): string {
  if (fraction < 1 || lot.questionId) return "";
  const closed = lot.only ? [] : left.holdings;
  const title = indicators.find(({ questionId }) => questionId === closed[0])?.title ?? "";
  return [
    closed.length === 1 && `your shares of “${title}”, which has closed`,
    closed.length > 1 && `your shares of ${count(closed.length, "closed question")}`,
    left.moves > 0 && (left.moves < 1 ? `${percent(left.moves)} of your drags` : "your drags"),
  ]
    .filter(Boolean)
    .join(", and ");
}

function SaleTerms({ lot, sale }: { lot: Lot; sale: Sale }): JSX.Element {
  const { live, position } = useMarketContext();
  const market = live.market.value;
  const forPoints = isForPoints(market);
  const { cash, shareCash, shortfall, fraction } = sale;
  const holding = position.value?.holdings?.find(({ questionId }) => questionId === lot.questionId);
  const left = leftText(market, lot, sale);
  const hasDrags = !lot.questionId && Boolean(position.value?.moves?.length);
  const why = hasDrags && shortfall && SHORTFALLS[shortfall];
  const split = shareCash > 0 && Math.abs(cash - shareCash) >= 0.005;
  const [taking, giving] = forPoints ? ["Cap used", "Cap freed"] : ["You pay in", "You get now"];
  return (
    <>
      <dl class="lines">
        <Figure
          label={cash < 0 ? taking : giving}
          note={
            split
              ? `${credits(shareCash)} for shares and ${credits(cash - shareCash)} for drags`
              : undefined
          }
        >
          <span data-cash>{credits(Math.abs(cash))}</span>
        </Figure>
        {holding && (
          <Figure label="Profit" note={`They cost you ${credits(holding.cost * fraction)}`}>
            <Profit amount={cash - holding.cost * fraction} />
          </Figure>
        )}
      </dl>
      {(left || why) && (
        <Notice tone="info">
          {left && `Left after this sale: ${left}. `}
          {why}
        </Notice>
      )}
      {!left && !shortfall && fraction === 1 && !lot.questionId && !lot.only && (
        <p>This sells everything that you hold here.</p>
      )}
      <p class="aside">
        {!hasDrags
          ? "Selling lowers the price as it goes, just as buying raised it."
          : "A drag is sold by undoing it at today’s prices. Whatever is not yet certain to be yours follows as the questions are answered."}
        {forPoints && " Your points are counted when the market settles."}
      </p>
    </>
  );
}

function covers(agreed: Sale, latest: Sale): boolean {
  return (
    latest.cash >= agreed.cash &&
    latest.cash < 0 === agreed.cash < 0 &&
    percent(latest.left.moves) === percent(agreed.left.moves) &&
    latest.left.holdings.join() === agreed.left.holdings.join()
  );
}

function cashText({ cash }: Sale, forPoints: boolean): string {
  const amount = credits(Math.abs(cash));
  if (forPoints) return cash < 0 ? `use ${amount} more of the cap` : `free ${amount} of the cap`;
  return cash < 0 ? `pay in ${amount} credits` : `get ${amount} credits`;
}

function soldText(market: Market, lot: Lot, sale: Sale): string {
  const [amount, left] = [credits(Math.abs(sale.cash)), leftText(market, lot, sale)];
  const cash = sale.cash < 0 ? `You paid in ${amount} credits.` : `You got ${amount} credits.`;
  return ["Sold.", !isForPoints(market) && sale.cash !== 0 && cash, left && `Left: ${left}.`]
    .filter(Boolean)
    .join(" ");
}

/** Sells for no less than the figure on show, which changes only when the seller says so. */
export function SaleForm({ lot, onSold }: { lot: Lot; onSold: () => void }): JSX.Element {
  const { live } = useMarketContext();
  const market = live.market.value;
  const forPoints = isForPoints(market);
  const [fraction, setFraction] = useState(1);
  const [payingFor, setPayingFor] = useState<Sale>();
  // While a sale is in doubt, a new quote may differ, or be refused, because of that very sale.
  const [sentAt, setSentAt] = useState<number>();
  const sell = async (guards: Guards): Promise<Sale> => {
    const body = { ...lot, fraction, ...guards };
    const sale = await answer(api.POST("/v1/markets/{id}/sell", { ...at(market.id), body }));
    // For points nothing is paid, and the cap takes the place of cash.
    return { ...sale, cash: sale.capFreed ?? sale.cash, fraction };
  };
  // Only a sale of the drags alone may cost credits.
  const quote = useLoad(
    () =>
      sell({ dryRun: true, minCash: lot.only && -1e9 }).catch((error: unknown) => {
        throw isRefusal(error, "cashTooLow") ? new Error(SHORTFALLS.cash) : error;
      }),
    [fraction, sentAt ?? market.version],
  );
  const latest = quote.value?.fraction === fraction ? quote.value : undefined;
  const { agreed, accept } = useConsent(fraction, latest, covers);
  const paysIn = agreed !== undefined && agreed.cash < 0;
  const submit = async (): Promise<void> => {
    setSentAt(market.version);
    const guards = forPoints ? { expectedVersion: latest?.version } : { minCash: agreed?.cash };
    const sale = await sell(guards).catch((error: unknown) => {
      if (!(error instanceof Unconfirmed)) setSentAt(undefined);
      live.reload();
      const beaten = isRefusal(error, "cashTooLow") || isRefusal(error, "versionConflict");
      throw beaten ? new Error("Someone else bet first, so nothing was sold.") : error;
    });
    toast(soldText(market, lot, sale));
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
      <Await loaded={quote}>{(sale) => <SaleTerms lot={lot} sale={agreed ?? sale} />}</Await>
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
