import type { JSX } from "preact";

import type { NewMarket, Scenario } from "../api/types";
import { bind, bindText, type Editing, entriesOf, within } from "../lib/editing";
import { Card } from "../ui/card";
import { Choice } from "../ui/choice";
import { NumberField, PercentField, SelectField, TextField } from "../ui/fields";
import { AddButton, RemoveButton } from "../ui/list-buttons";
import { fitted, type LatentPlan } from "./blanks";
import { FactorFields } from "./factor-fields";
import { LatentNameFields, RegionFields, TitleFields, TotalFields } from "./wording-fields";

const KINDS = [
  ["continuous", "A scale from low to high"],
  ["classes", "A few scenarios"],
  ["factors", "Two or three scales"],
] as const;

const EXTRAS = {
  continuous: "Units, named ranges and totals",
  classes: "Totals",
  factors: "Named ranges and totals",
};

const LINKS = [
  [undefined, "Usual (probit)"],
  ["logit", "More room for surprises (logit)"],
] as const;

const TWO_FACTORS = [{ name: "First scale" }, { name: "Second scale" }];

const TWO_SCENARIOS: Scenario[] = [
  { name: "Goes badly", weight: 0.5 },
  { name: "Goes well", weight: 0.5 },
];

function ScenarioFields({ value: plan, onChange }: Editing<NewMarket>): JSX.Element {
  const scenarios = plan.latent?.classes ?? [];
  const change = (classes: Scenario[], removed = Infinity): void => {
    const latent = { ...plan.latent, classes };
    const indicators = plan.indicators.map((question) =>
      fitted(
        {
          ...question,
          probabilities: question.probabilities?.toSpliced(removed, 1),
          ranges: question.ranges?.toSpliced(removed, 1),
        },
        latent,
      ),
    );
    onChange({ latent, indicators });
  };
  return (
    <>
      {entriesOf(scenarios, change).map((scenario, index) => (
        <div key={index} class="field-row">
          <TextField label={`Scenario ${String(index + 1)}`} required {...bind(scenario, "name")} />
          <PercentField
            label="Its chance"
            value={scenario.value.weight}
            onChange={(weight = 0) => scenario.onChange({ weight })}
          />
          <RemoveButton
            label={`Remove scenario ${String(index + 1)}`}
            onClick={() => change(scenarios.toSpliced(index, 1), index)}
          />
        </div>
      ))}
      <AddButton
        text="Add a scenario"
        onClick={() => change([...scenarios, { name: "", weight: 0.2 }])}
      />
    </>
  );
}

function ScaleFields(latent: Editing<LatentPlan>): JSX.Element {
  return (
    <div class="fields">
      <NumberField label="It opens at" placeholder="0" {...bind(latent, "mean")} />
      <NumberField label="Give or take" placeholder="1" {...bind(latent, "sd")} />
      <TextField label="Unit of the scale" placeholder="year" {...bindText(latent, "unit")} />
      <SelectField
        label="Odds curve"
        options={LINKS}
        {...bind(latent, "link")}
        value={latent.value.link === "logit" ? "logit" : undefined}
      />
    </div>
  );
}

export function LatentStep(plan: Editing<NewMarket>): JSX.Element {
  const latent = within(plan, "latent", {});
  const kind = latent.value.kind ?? "continuous";
  const setKind = (next: LatentPlan["kind"]): void => {
    const changed: LatentPlan = {
      kind: next,
      name: next === "factors" ? undefined : latent.value.name,
      factors: next === "factors" ? TWO_FACTORS : undefined,
      classes: next === "classes" ? TWO_SCENARIOS : undefined,
    };
    plan.onChange({
      latent: changed,
      regions: undefined,
      indicators: plan.value.indicators.map((question) => fitted(question, changed)),
    });
  };
  return (
    <Card
      title="1. The big picture"
      lead="The thing that you care about, even if it can never be measured directly."
    >
      <TitleFields {...plan} />
      <Choice label="Its shape" options={KINDS} value={kind} onChange={setKind} />
      {kind === "factors" ? (
        <FactorFields {...plan} />
      ) : (
        <LatentNameFields {...latent} ends={kind === "continuous"} />
      )}
      {kind === "classes" && <ScenarioFields {...plan} />}
      <details>
        <summary>{EXTRAS[kind]}</summary>
        <div class="stack">
          {kind === "continuous" && <ScaleFields {...latent} />}
          {kind !== "classes" && <RegionFields {...plan} factors={latent.value.factors} />}
          <TotalFields {...plan} />
        </div>
      </details>
    </Card>
  );
}
