import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import type { Market, Schema } from "../../api/types";
import { precisionOf, spreadOf, valueText } from "../../forecast/latent";
import { measure, percent } from "../../lib/format";
import { useLoad } from "../../lib/use-load";
import { Card } from "../../ui/card";
import { useFloor, useMarket } from "../context";
import { CurveEditor, draftSpreads } from "./curve-editor";
import { ScenarioEditor } from "./scenario-editor";

function Readout(): JSX.Element {
  const { live, desk } = useFloor();
  const { latent } = live.market.value;
  const spreads = [
    ["market", "Market", spreadOf(latent)],
    ["yours", "Your bet", draftSpreads(desk).reached],
  ] as const;
  return (
    <dl class="readout">
      {spreads.map(
        ([tone, label, spread]) =>
          spread && (
            <div key={tone} class={tone}>
              <dt>{label}</dt>
              <dd>
                <b>{valueText(latent, spread.mean)}</b> ± {measure(spread.sd, precisionOf(latent))}
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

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
    [market.version, given.from, given.to],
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
    [market.version, market.total?.threshold],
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
  return "Drag the curve to where you think it will end up.";
}

export function LatentCard(): JSX.Element {
  const market = useMarket();
  const scenarios = market.latent.kind === "classes";
  const fallback = scenarios ? "Which scenario comes true?" : "The big picture";
  return (
    <Card
      class="latent-card"
      title={market.latent.name?.trim() ? market.latent.name : fallback}
      lead={instruction(market)}
      tools={!scenarios && <Readout />}
    >
      {scenarios ? <ScenarioEditor /> : <CurveEditor />}
      <div class="chips">
        {market.regions.map((region) => (
          <RegionChance key={region.name} market={market} region={region} />
        ))}
        {market.total?.threshold !== undefined && <TotalChance market={market} />}
      </div>
    </Card>
  );
}
