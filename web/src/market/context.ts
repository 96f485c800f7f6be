import type { Signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

import { account } from "../account/session";
import type { Market, Schema } from "../api/types";
import type { BetQuoter } from "./bet-quoter";
import type { LiveMarket } from "./live";

export interface MarketState {
  live: LiveMarket;
  quoter: BetQuoter;
  /** What a member has left to stake in the market’s tournament. */
  bankroll: Signal<number | undefined>;
  /** What the trader holds here, once that is loaded. */
  position: Signal<Schema<"Position"> | undefined>;
}

export const MarketContext = createContext<MarketState | undefined>(undefined);

/** The market of the page that this component is on, and its bet slip. */
export function useMarketContext(): MarketState {
  const state = useContext(MarketContext);
  if (!state) throw new Error("This component belongs on a market page.");
  return state;
}

/** The component renders again whenever the market changes. */
export function useMarket(): Market {
  return useMarketContext().live.market.value;
}

/** An input for loading whatever depends on the market's state. */
export function useRevision(): number {
  return useMarketContext().live.revision.value;
}

/** What the trader can stake in this market. Undefined if that is unknown, or nothing is staked. */
export function useFunds(): number | undefined {
  const { live, bankroll } = useMarketContext();
  return live.market.value.tournament ? bankroll.value : account.value?.balance;
}
