import type { JSX } from "preact";

import type { MarketSummary } from "../api/types";
import { EllipsePlot } from "../forecast/ellipse-plot";
import { spreadOf, spreadText } from "../forecast/latent";
import { LatentCurve } from "../forecast/latent-curve";
import { FIRST_PAIR } from "../forecast/moments";
import { ScenarioBar } from "../forecast/scenario-bar";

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
