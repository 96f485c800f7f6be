import { useLayoutEffect, useState } from "preact/hooks";

import type { Market } from "../../api/types";
import { useMarketContext } from "../context";
import { isSameBet } from "../drift";
import { type Draft, limitOf, maxStakeOf, type Quote } from "../quote";

interface Press {
  draft: Draft;
  market: Market;
  /** The most that the person had typed or seen. */
  stakeMax: number;
}

interface EarlyPress {
  press: (draft: Draft) => void;
  waiting: boolean;
  /** Set when the quote came, and was not one to place unread. */
  unread: boolean;
}

/**
 * Holds a press of "Place bet" that came before its quote, and then calls `place`. It does not if
 * the stake is above what the person typed or saw, or if the market has moved meanwhile.
 */
export function useEarlyPress(place: (quote: Quote) => void): EarlyPress {
  const { live, quoter } = useMarketContext();
  const [held, setHeld] = useState<Press>();
  const [unread, setUnread] = useState<Draft>();
  const [draft, refusal] = [quoter.draft.value, quoter.refusal.value];
  const quote = quoter.current.value ? quoter.quote.value : undefined;
  useLayoutEffect(() => {
    if (!held || (held.draft === draft && !quote && !refusal)) return;
    setHeld(undefined);
    if (held.draft !== draft || !quote) return;
    const isAgreed =
      quote.stake <= held.stakeMax && isSameBet(held.market, quote, live.market.peek());
    if (isAgreed) place(quote);
    else setUnread(draft);
  }, [held, draft, quote, refusal]);
  return {
    press: (pressed) => {
      const seen = quoter.quote.peek();
      const stakeMax = limitOf(pressed) ?? (seen ? maxStakeOf(seen) : 0);
      setHeld({ draft: pressed, market: live.market.peek(), stakeMax });
    },
    waiting: held !== undefined,
    unread: unread === draft,
  };
}
