import { useEffect } from "preact/hooks";

import { clamp } from "../lib/numbers";
import type { Loaded } from "../lib/use-load";
import type { Tournament } from "./facts";

// The server's clock may be behind this one, and a timer cannot be set for weeks.
const WAIT_MS = { min: 2000, max: 86_400_000 };
// Its last payouts come a moment after its last answer.
const PAYOUT_WAIT_MS = 5000;

/** Reads a tournament again when its status is due to change, which no message announces. */
export function useStatusReload({ value, reload }: Loaded<Tournament>): void {
  useEffect(() => {
    if (!value || value.status === "finished") return undefined;
    const waitMs = {
      upcoming: value.startsAt - Date.now(),
      running: value.endsAt - Date.now(),
      ended: PAYOUT_WAIT_MS,
    }[value.status];
    const timer = setTimeout(reload, clamp(waitMs, WAIT_MS.min, WAIT_MS.max));
    return () => clearTimeout(timer);
  }, [value]);
}
