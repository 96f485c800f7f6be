import type { JSX } from "preact";

import type { Schema } from "../api/types";
import { signedCredits } from "../lib/format";
import { PersonLink } from "../ui/person-link";

function reasonText({ reason, questionTitle = "" }: Schema<"UncountedWin">): string {
  return {
    wrote: `Wrote its question “${questionTitle}”`,
    resolved: `Gave or upheld the answer to “${questionTitle}”`,
    funded: "Added liquidity to it",
  }[reason];
}

/** The wins that a leaderboard leaves out, and why. */
export function Uncounted({ wins }: { wins: Schema<"UncountedWin">[] }): JSX.Element | null {
  if (wins.length === 0) return null;
  return (
    <section class="stack" aria-label="Wins that do not count">
      <h3>Wins that do not count</h3>
      <ul class="pairs">
        {wins.map((win) => (
          <li key={`${win.account.id} ${win.marketId}`}>
            <span>
              <PersonLink {...win.account} /> in{" "}
              <a class="quiet" href={`/markets/${win.marketId}`}>
                {win.marketTitle}
              </a>
              <small>{reasonText(win)}</small>
            </span>
            <b class="amount">{signedCredits(win.profit)}</b>
          </li>
        ))}
      </ul>
    </section>
  );
}
