import type { Signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

import { account } from "../account/session";
import type { Market, Schema } from "../api/types";
import type { Desk } from "./desk";
import type { LiveMarket } from "./live";

export interface Floor {
  live: LiveMarket;
  desk: Desk;
  /** What a member has left to stake in the market’s tournament. */
  bankroll: Signal<number | undefined>;
  /** What the trader holds here, once that is loaded. */
  position: Signal<Schema<"Position"> | undefined>;
}

export const FloorContext = createContext<Floor | undefined>(undefined);

/** The market of the page that this component is on, and its bet slip. */
export function useFloor(): Floor {
  const floor = useContext(FloorContext);
  if (!floor) throw new Error("This component belongs on a market page.");
  return floor;
}

/** The component renders again whenever the market changes. */
export function useMarket(): Market {
  return useFloor().live.market.value;
}

/** An input for loading whatever depends on the market's state. */
export function usePulse(): number {
  return useFloor().live.pulse.value;
}

/** What the trader can stake in this market. Undefined if that is unknown, or nothing is staked. */
export function useFunds(): number | undefined {
  const { live, bankroll } = useFloor();
  return live.market.value.tournament ? bankroll.value : account.value?.balance;
}
