import type { JSX } from "preact";

import type { Indicator, Schema } from "../../api/types";
import { EstimateSlider } from "../../forecast/estimate-bar";
import { shownScenarios } from "../../forecast/latent";
import { byScenario } from "../../forecast/scenarios";
import { PercentField, SelectField, TextField } from "../../ui/fields";
import { AddButton } from "../../ui/list-buttons";
import { Shortlist } from "../../ui/shortlist";
import { useMarketContext } from "../context";
import { viewIn } from "../quote";

type Proposal = Schema<"ScenarioMove">;

interface Props {
  proposal: Proposal;
  indicator: Indicator;
  onChange: (proposal: Proposal) => void;
}

function Difference({ proposal, indicator, onChange }: Props): JSX.Element {
  const { questionId } = indicator;
  const revisions = proposal.indicators ?? [];
  const stopped = useMarketContext().quoter.stopped.value;
  const added = stopped?.latent.classes?.findLastIndex(({ name }) => name === proposal.name) ?? -1;
  return (
    <EstimateSlider
      label={`In your scenario: ${indicator.title}`}
      caption={indicator.title}
      answers={indicator.answers}
      estimate={byScenario(indicator)[proposal.parent] ?? {}}
      changed={revisions.find((revision) => revision.questionId === questionId)}
      reached={byScenario(viewIn(stopped, questionId) ?? {})[added]}
      onChange={(estimate) => {
        const others = revisions.filter((revision) => revision.questionId !== questionId);
        onChange({ ...proposal, indicators: [...others, { questionId, ...estimate }] });
      }}
    />
  );
}

/** Drafts a new scenario, split off an existing one. The slip then prices it like any bet. */
export function ScenarioProposal(): JSX.Element {
  const { live, quoter } = useMarketContext();
  const { latent, indicators } = live.market.value;
  const scenarios = shownScenarios(latent.classes);
  const proposal = quoter.draft.value?.move;
  const suggested = (parent: number): number =>
    Number(((latent.classes?.[parent]?.weight ?? 0) / 3).toPrecision(2));
  if (proposal?.kind !== "scenario") {
    const start = { name: "New scenario", parent: 0, weight: suggested(0), indicators: [] };
    return (
      <AddButton
        text="Propose a scenario"
        onClick={() => quoter.propose({ kind: "scenario", ...start })}
      />
    );
  }
  const changeParent = (parent: number): void => {
    const wasTyped = proposal.weight !== suggested(proposal.parent);
    quoter.propose({ ...proposal, parent, weight: wasTyped ? proposal.weight : suggested(parent) });
  };
  return (
    <div class="inset stack">
      <h3>Propose a scenario</h3>
      <div class="fields">
        <TextField
          label="Its name"
          name="name"
          value={proposal.name}
          onChange={(name) => quoter.propose({ ...proposal, name })}
        />
        <SelectField
          label="It is most like"
          options={scenarios.map(({ index, name }) => [index, name])}
          value={proposal.parent}
          onChange={changeParent}
        />
        <PercentField
          label="Its chance"
          name="weight"
          value={proposal.weight}
          onChange={(weight = 0) => quoter.propose({ ...proposal, weight })}
        />
      </div>
      <p class="aside">
        Now drag the questions that would go differently. A scenario is listed by itself once it
        differs and has a chance of 2% or more.
      </p>
      <Shortlist items={indicators.filter(({ status }) => status === "open")} first={10}>
        {(shown) => (
          <div class="sliders">
            {shown.map((indicator) => (
              <Difference
                key={indicator.questionId}
                {...{ proposal, indicator }}
                onChange={quoter.propose}
              />
            ))}
          </div>
        )}
      </Shortlist>
    </div>
  );
}
