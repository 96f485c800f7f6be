import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import type { Market, Schema } from "../../api/types";

import { percent } from "../../lib/format";
import { useLoad } from "../../lib/use-load";
import { Card } from "../../ui/card";
import { useMarket, usePulse } from "../context";
import { FactorEditor } from "../map/factor-editor";
import { CurveEditor } from "./curve-editor";
import { Readout } from "./readout";
import { ScenarioEditor } from "./scenario-editor";

function RegionChance({
  market,
  region,
}: {
  market: Market;
  region: Schema<"Region">;
}): JSX.Element {
  const { name, ...given } = region;
  const { value } = useLoad(
    () => answer(api.POST("/v1/markets/{id}/conditional", { ...at(market.id), body: { given } })),
    [usePulse(), given.from, given.to, given.factor],
  );
  return (
    <a class="chip" href={`/markets/${market.id}/if?given=${encodeURIComponent(name)}`}>
      {name} <b>{value ? percent(value.probability) : "…"}</b>
    </a>
  );
}

function TotalChance({ market }: { market: Market }): JSX.Element {
  const { value } = useLoad(
    () => answer(api.POST("/v1/markets/{id}/total", { ...at(market.id), body: {} })),
    [usePulse(), market.total?.threshold],
  );
  return (
    <a class="chip" href={`/markets/${market.id}/insights`}>
      {market.total?.name ?? "Total"}: {market.total?.threshold} or more{" "}
      <b>{value?.atLeast === undefined ? "…" : percent(value.atLeast)}</b>
    </a>
  );
}

function instruction({ latent, status }: Market): string {
  if (status !== "open") return "Betting is over. This is where the answers leave it.";
  if (!latent.draggable)
    return "Too few questions are open to move this directly. Bet on them below.";
  if (latent.kind === "classes")
    return "Drag a scenario to how likely you think it is. Every question follows.";
  if (latent.factors)
    return "Drag the ellipse to where you think things will end up. Stretch it if you are unsure, and tilt it if the two go together.";
  return "Drag the curve to where you think it will end up.";
}

export function LatentCard(): JSX.Element {
  const market = useMarket();
  const { kind } = market.latent;
  const fallback = kind === "classes" ? "Which scenario comes true?" : "The big picture";
  return (
    <Card
      class="latent-card"
      title={market.latent.name?.trim() ? market.latent.name : fallback}
      lead={instruction(market)}
      tools={kind === "continuous" && <Readout factor={0} />}
    >
      {kind === "classes" && <ScenarioEditor />}
      {kind === "continuous" && <CurveEditor factor={0} />}
      {kind === "factors" && <FactorEditor />}
      <div class="chips">
        {market.regions.map((region) => (
          <RegionChance key={region.name} market={market} region={region} />
        ))}
        {market.total?.threshold !== undefined && <TotalChance market={market} />}
      </div>
    </Card>
  );
}
