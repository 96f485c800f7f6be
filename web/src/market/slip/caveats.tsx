import type { JSX } from "preact";

import { credits, percent } from "../../lib/format";
import { Notice } from "../../ui/notice";
import { useMarketContext } from "../context";
import type { Quote } from "../quote";

function limitText({ draft, reach, stake }: Quote): string {
  if (draft.move.kind === "buy")
    return `Only ${credits(stake)} of your ${credits(draft.move.amount)} is spent: that takes the price as high as it can go.`;
  const part = reach < 1 ? `only ${percent(reach)} of the way` : "only part of the way";
  return `The market cannot go that far, so this bet goes ${part}. The figures shown are those that it reaches.`;
}

/** Why a bet costs more, or does less, than was asked. */
export function Caveats(): JSX.Element | null {
  const quote = useMarketContext().quoter.quote.value;
  if (!quote) return null;
  const { draft, reach, shortfall, surcharge = 0 } = quote;
  return (
    <>
      {shortfall && <Notice tone="info">{limitText(quote)}</Notice>}
      {!shortfall && reach < 1 && draft.budget !== undefined && (
        <p class="aside">Your cap pays for {percent(reach)} of the move.</p>
      )}
      {surcharge >= 0.005 && (
        <Notice tone="warn">
          {credits(surcharge)} of the cost is a surcharge, which you do not get back. This bet would
          gain a lot if a recent answer were corrected, and the market must be able to pay that. The
          surcharge ends when the answer is final.
        </Notice>
      )}
    </>
  );
}
