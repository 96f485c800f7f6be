import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Market } from "../api/types";
import type { Desk } from "./desk";
import type { LiveMarket } from "./live";

export interface Floor {
  live: LiveMarket;
  desk: Desk;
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
