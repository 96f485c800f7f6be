import type { JSX } from "preact";

import type { MarketSummary } from "../api/types";

export function StatusBadge({
  market: { status, cancelled, unlisted },
}: {
  market: MarketSummary;
}): JSX.Element {
  return (
    <>
      {status !== "open" && (
        <span class="badge">
          {cancelled ? "Cancelled" : { closed: "Closed", settled: "Settled" }[status]}
        </span>
      )}
      {unlisted && <span class="badge no">Unlisted by an admin</span>}
    </>
  );
}
