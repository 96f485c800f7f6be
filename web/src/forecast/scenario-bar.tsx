import type { JSX } from "preact";

import type { Scenario } from "../api/types";
import { Legend } from "../charts/legend";
import { percent } from "../lib/format";
import { shownScenarios } from "./latent";

/** All the scenarios side by side, each as wide as it is likely. */
export function ScenarioBar(props: { scenarios?: Scenario[]; named?: boolean }): JSX.Element {
  const shown = shownScenarios(props.scenarios);
  return (
    <div class="scenario-bar">
      <div class="stacked">
        {shown.map(({ index, tone, weight }) => (
          <span key={index} class={tone} style={{ flexGrow: weight * 100 }} />
        ))}
      </div>
      {props.named && (
        <Legend
          entries={shown.map(({ tone, name, weight }) => [tone, `${name} ${percent(weight)}`])}
        />
      )}
    </div>
  );
}
