import type { JSX } from "preact";

import { YES_NO } from "../../forecast/answers";
import { EstimateSlider } from "../../forecast/estimate-bar";
import { reweighted, type ShownScenario, shownScenarios, withWeights } from "../../forecast/latent";
import { ScenarioBar } from "../../forecast/scenario-bar";
import { useMarketContext } from "../context";
import { ScenarioProposal } from "./scenario-proposal";

function Caption({ name, tone, folded }: ShownScenario): JSX.Element {
  return (
    <span class={`swatch ${tone}`}>
      {name}
      {folded.length > 0 && <small>with {folded.join(", ")}</small>}
    </span>
  );
}

/** The scenarios' weights, each to drag. */
export function ScenarioEditor(): JSX.Element {
  const { live, quoter } = useMarketContext();
  const { classes = [], draggable } = live.market.value.latent;
  const move = quoter.draft.value?.move;
  const drafted =
    move?.kind === "weights"
      ? withWeights(classes, move.weights)
      : quoter.quote.value?.latent.classes;
  const changed = shownScenarios(drafted);
  const stopped = quoter.stopped.value?.latent.classes;
  const shown = shownScenarios(classes);
  const weigh = (scenario: ShownScenario, weight: number): void => {
    const weights = move?.kind === "weights" ? move.weights : shown.map((each) => each.weight);
    quoter.propose({
      kind: "weights",
      weights: reweighted(weights, shown.indexOf(scenario), weight),
    });
  };
  return (
    <div class="stack">
      <ScenarioBar scenarios={stopped ?? drafted ?? classes} />
      <div class="sliders">
        {shown.map((scenario) => {
          const weight = changed.find(({ index }) => index === scenario.index)?.weight;
          return (
            <EstimateSlider
              key={scenario.index}
              label={scenario.name}
              caption={<Caption {...scenario} />}
              tone={scenario.tone}
              answers={YES_NO}
              estimate={{ probability: scenario.weight }}
              changed={weight === undefined ? undefined : { probability: weight }}
              reached={stopped && { probability: stopped[scenario.index]?.weight }}
              onChange={
                draggable ? ({ probability = 0 }) => weigh(scenario, probability) : undefined
              }
            />
          );
        })}
      </div>
      {draggable && <ScenarioProposal />}
    </div>
  );
}
