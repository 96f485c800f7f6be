import { ChevronDown } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

import { account, accountId } from "../../account/session";
import { answer, api, at } from "../../api/client";
import type { Schema } from "../../api/types";
import { credits, signedCredits } from "../../lib/format";
import { useLoad } from "../../lib/use-load";
import { isForPoints } from "../../tournament/points";
import { Card } from "../../ui/card";
import { Dialog } from "../../ui/dialog";
import { Figure, Profit } from "../../ui/figures";
import { useMarketContext, useMarket, useRevision } from "../context";
import { Drags, heldText, Holdings } from "./holdings";
import { type Lot, SaleForm } from "./sale-form";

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

function SaleDialog({ lot, onClose }: { lot: Lot; onClose: () => void }): JSX.Element {
  const market = useMarket();
  const holdings = useMarketContext().position.value?.holdings;
  const holding = holdings?.find(({ questionId }) => questionId === lot.questionId);
  const title = lot.questionId ? "Sell shares" : lot.only ? "Sell your drags" : "Sell all";
  return (
    <Dialog {...{ title, onClose }}>
      {holding && (
        <p>
          You hold <b>{heldText(market, holding)}</b> on “{holding.questionTitle}”
        </p>
      )}
      <SaleForm lot={lot} onSold={onClose} />
    </Dialog>
  );
}

export function PositionCard(): JSX.Element | null {
  const { position: held } = useMarketContext();
  const { id } = useMarket();
  const holder = accountId.value;
  const { value: loaded, error } = useLoad(
    holder ? () => answer(api.GET("/v1/markets/{id}/position", at(id))) : undefined,
    [holder, account.value?.balance, useRevision()],
  );
  // The last position stays through a failed load, and with it any sale that is in doubt.
  useLayoutEffect(() => {
    if (!error) held.value = loaded;
  }, [loaded, error]);
  const [lot, setLot] = useState<Lot>();
  const [unfolded, setUnfolded] = useState(false);
  const position = held.value;
  if (!position?.betCount) return null;
  const { prospects, holdings = [], moves = [] } = position;
  const listed = holdings.length + moves.length;
  return (
    <Card
      title="Your position"
      class={unfolded ? "position unfolded" : "position"}
      tools={
        prospects?.sellable && (
          <button type="button" class="button small" onClick={() => setLot({})}>
            Sell all
          </button>
        )
      }
    >
      <dl class="lines">
        {isForPoints(position) ? <Points position={position} /> : <Credits position={position} />}
      </dl>
      {listed > 0 && (
        <button
          type="button"
          class="link unfold"
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          What you hold ({listed}) <ChevronDown size={15} />
        </button>
      )}
      <Holdings position={position} onSell={setLot} />
      <Drags position={position} onSell={setLot} />
      {prospects?.sellable === false && listed === 0 && (
        <p class="aside">Nothing is left to sell.</p>
      )}
      {lot && <SaleDialog lot={lot} onClose={() => setLot(undefined)} />}
    </Card>
  );
}
