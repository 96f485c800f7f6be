import type { JSX } from "preact";

import { credits, percent } from "../../lib/format";
import { isForPoints } from "../../tournament/points";
import { Figure, Profit } from "../../ui/figures";
import { useMarketContext } from "../context";
import { ProfitChart } from "./profit-chart";

const PENDING = "…";

export function Stakes(): JSX.Element {
  const { live, quoter } = useMarketContext();
  const forPoints = isForPoints(live.market.value);
  const [quote, slip] = [quoter.quote.value, quoter.slip.value];
  const lagging = quote?.slip ? undefined : "lagging";
  return (
    <dl class="lines stakes">
      <Figure
        label={forPoints ? "Worst case" : "Stake"}
        note={forPoints ? "The most points it can lose you" : "Paid now, and the most you can lose"}
      >
        <span data-stake>{quote ? credits(quote.stake) : PENDING}</span>
      </Figure>
      <Figure label="Likely loss" note="On average, if the market is right">
        <span class={lagging}>{slip ? credits(slip.expectedLoss) : PENDING}</span>
      </Figure>
      <Figure
        label={forPoints ? "Expected points" : "Expected profit"}
        note="On average, if you are right"
      >
        <span class={lagging}>{slip ? <Profit amount={slip.expectedProfit} /> : PENDING}</span>
      </Figure>
    </dl>
  );
}

/** How a drag could turn out. */
export function Prospects(): JSX.Element | null {
  const { live, quoter } = useMarketContext();
  const [quote, slip] = [quoter.quote.value, quoter.slip.value];
  if (!quote || !slip || quote.stake < 0.005) return null;
  const linked = live.market.value.indicators.length > 1;
  return (
    <div class="stack folds">
      {linked && <ProfitChart slip={slip} />}
      <p class="aside">
        Even if your odds are right, luck makes it lose {percent(slip.lossChance)} of the time.
      </p>
    </div>
  );
}
