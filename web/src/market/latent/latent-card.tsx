import type { JSX } from "preact";

import type { Market } from "../../api/types";
import { Card } from "../../ui/card";
import { useMarket } from "../context";
import { FactorEditor } from "../map/factor-editor";
import { CurveEditor } from "./curve-editor";
import { Headlines } from "./headlines";
import { Readout } from "./readout";
import { ScenarioEditor } from "./scenario-editor";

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
      <Headlines />
    </Card>
  );
}
