import type { JSX } from "preact";

import type { MarketSummary } from "../api/types";
import { FIRST_PAIR } from "../forecast/moments";
import { EllipsePlot } from "../forecast/ellipse-plot";
import { spreadOf, spreadText } from "../forecast/latent";
import { LatentCurve } from "../forecast/latent-curve";
import { ScenarioBar } from "../forecast/scenario-bar";
import { count, credits } from "../lib/format";
import { isForPoints } from "../tournament/points";

export function Thumbnail({
  market: { latent, questionCount, description },
}: {
  market: MarketSummary;
}): JSX.Element {
  if (latent.kind === "classes") return <ScenarioBar named scenarios={latent.classes} />;
  if (latent.factors) return <EllipsePlot plain latent={latent} pair={FIRST_PAIR} height={100} />;
  if (questionCount === 1)
    return <p class="aside excerpt">{description || "An ordinary market on one question."}</p>;
  return (
    <div>
      {latent.unit && <p class="aside">{spreadText(latent, spreadOf(latent))}</p>}
      <LatentCurve plain latent={latent} height={76} />
    </div>
  );
}

export function StatusBadge({
  market: { status, cancelled },
}: {
  market: MarketSummary;
}): JSX.Element | null {
  if (status === "open") return null;
  return (
    <span class="badge">
      {cancelled ? "Cancelled" : { closed: "Closed", settled: "Settled" }[status]}
    </span>
  );
}

function MarketTile({
  market,
  inTournament,
}: {
  market: MarketSummary;
  inTournament?: boolean;
}): JSX.Element {
  return (
    <li class="card tile">
      <h2>
        <a href={`/markets/${market.id}`}>{market.title}</a>
      </h2>
      <Thumbnail market={market} />
      <p class="meta">
        <StatusBadge market={market} />
        {market.tournament && !inTournament && (
          <span class="badge market tag">{market.tournament.title}</span>
        )}
        <span>{count(market.questionCount, "question")}</span>
        <span>{count(market.betCount, "bet")}</span>
        {market.volume > 0 && !isForPoints(market) && (
          <span>{credits(Math.round(market.volume))} staked</span>
        )}
      </p>
    </li>
  );
}

export function MarketTiles({
  markets,
  inTournament,
}: {
  markets: MarketSummary[];
  inTournament?: boolean;
}): JSX.Element {
  return (
    <ul class="tiles">
      {markets.map((market) => (
        <MarketTile key={market.id} market={market} inTournament={inTournament} />
      ))}
    </ul>
  );
}
