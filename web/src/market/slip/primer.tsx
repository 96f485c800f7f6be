import type { JSX } from "preact";

import { Card } from "../../ui/card";
import { useMarket } from "../context";
import { Thumbnail } from "../thumbnail";

const HANDLES = { continuous: "the curve", classes: "a scenario", factors: "the ellipse" };

/** Stands where the slip will be, and says how to start one. */
export function Primer(): JSX.Element {
  const { status, cancelled, latent, indicators } = useMarket();
  if (status === "settled" && cancelled) {
    const paid = indicators.some(
      ({ outcome, settlementPrice }) => outcome !== "NA" || settlementPrice,
    );
    const lead = paid
      ? "Final answers stand. The other questions were paid at the prices shown beside them."
      : "Everyone has got back what they put in.";
    return <Card title="This market was called off" lead={lead} />;
  }
  if (status === "settled")
    return (
      <Card title="Settled" lead="Every question has its answer, and everyone has been paid." />
    );
  if (status === "closed")
    return <Card title="Betting is closed" lead="Bets are paid as the answers become final." />;
  const yesNo = indicators.some(({ answers }) => answers.kind === "yesNo");
  return (
    <Card title="Think the market is wrong?" class="primer">
      <ol class="steps">
        <li>
          <b>Press {yesNo ? "Yes or No" : "a question’s buttons"}</b> to see what you win if you are
          right.
        </li>
        {latent.draggable && (
          <li>
            <b>Or drag {HANDLES[latent.kind]}</b> to bet on all the questions at once.
          </li>
        )}
        <li>
          <b>Check the slip</b> that appears here. Nothing is spent until you place the bet.
        </li>
      </ol>
      <a href="/guide">How bets are paid</a>
    </Card>
  );
}

/** The same place on the other tabs: where the market stands, and the way back to betting. */
export function MarketOverview(): JSX.Element {
  const market = useMarket();
  if (market.status !== "open") return <Primer />;
  return (
    <Card title="Where it stands" class="primer">
      <Thumbnail market={market} />
      <a class="button" href={`/markets/${market.id}`}>
        Go and bet
      </a>
    </Card>
  );
}
