import type { JSX } from "preact";

import { bind, bindText, type Editing, entriesOf, within } from "../lib/editing";
import { Card } from "../ui/card";
import { Choice } from "../ui/choice";
import { FieldGroup, NumberField, PercentField, SelectField, TextField } from "../ui/fields";
import { AddButton, RemoveButton } from "../ui/list-buttons";
import { ChanceTotal } from "./chance-total";
import { FactorFields } from "./factor-fields";
import {
  type LatentDraft,
  type MarketDraft,
  scenariosOf,
  shapeOf,
  withScenariosFrom,
} from "./market-draft";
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

function ScenarioFields(editing: Editing<MarketDraft>): JSX.Element {
  const draft = editing.value;
  const scenarios = scenariosOf(draft.latent);
  const list = { ...bind(within(editing, "latent", draft.latent), "classes"), value: scenarios };
  const places = [...scenarios.keys()];
  const rearrange = (origins: number[]): void =>
    editing.onChange(withScenariosFrom(draft, origins));
  return (
    <>
      {entriesOf(list).map((scenario, index) => (
        <div key={index} class="field-row">
          <TextField label={`Scenario ${String(index + 1)}`} required {...bind(scenario, "name")} />
          <PercentField
            label="Its chance"
            {...bind(scenario, "weight")}
            onChange={(weight = 0) => scenario.onChange({ weight })}
          />
          <RemoveButton
            label={`Remove scenario ${String(index + 1)}`}
            onClick={() => rearrange(places.toSpliced(index, 1))}
          />
        </div>
      ))}
      <FieldGroup name={list.name}>
        <ChanceTotal
          chances={scenarios.map(({ weight }) => weight)}
          onChange={(weights) =>
            list.onChange(
              scenarios.map(({ name }, index) => ({ name, weight: weights[index] ?? 0 })),
            )
          }
        />
      </FieldGroup>
      <AddButton text="Add a scenario" onClick={() => rearrange([...places, -1])} />
    </>
  );
}

function ScaleFields(latent: Editing<LatentDraft>): JSX.Element {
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

interface Props extends Editing<MarketDraft> {
  onAdd: (added: MarketDraft) => void;
}

export function LatentStep({ onAdd, ...draft }: Props): JSX.Element {
  const latent = within(draft, "latent", draft.value.latent);
  const { kind, factors } = shapeOf(latent.value);
  const { regions } = draft.value;
  return (
    <Card
      title="1. The big picture"
      lead="The thing that you care about, even if it can never be measured directly."
    >
      <TitleFields {...draft} />
      <Choice
        label="Its shape"
        options={KINDS}
        value={kind}
        onChange={bind(latent, "kind").onChange}
      />
      {kind === "factors" ? (
        <FactorFields {...draft} onAdd={onAdd} />
      ) : (
        <LatentNameFields {...latent} ends={kind === "continuous"} />
      )}
      {kind === "classes" && <ScenarioFields {...draft} />}
      <details>
        <summary>{EXTRAS[kind]}</summary>
        <div class="stack">
          {kind === "continuous" && <ScaleFields {...latent} />}
          {kind !== "classes" && (
            <RegionFields
              factors={factors}
              value={{ regions: regions[kind] }}
              onChange={(change) =>
                draft.onChange({ regions: { ...regions, [kind]: change.regions } })
              }
            />
          )}
          <TotalFields {...draft} />
        </div>
      </details>
    </Card>
  );
}
