import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Schema } from "../api/types";
import { bind, bindText, type Bound, type Editing, entriesOf, within } from "../lib/editing";
import { FieldGroup, NumberField, SelectField, TextField } from "../ui/fields";
import { AddButton, RemoveButton } from "../ui/list-buttons";

type Wording<Key extends keyof Schema<"MarketWording">> = Editing<
  Pick<Schema<"MarketWording">, Key>
>;

function topicsIn(text: string): string[] {
  return text
    .split(",")
    .map((topic) => topic.trim())
    .filter(Boolean);
}

function TopicsField({ value = [], onChange, name }: Bound<string[] | undefined>): JSX.Element {
  // The text as it was typed, with the commas and spaces that the list leaves out.
  const [typed, setTyped] = useState("");
  return (
    <TextField
      label="Topics"
      name={name}
      placeholder="farming, weather"
      hint="Up to five, with commas between them. People find and follow markets by these."
      value={topicsIn(typed).join() === value.join() ? typed : value.join(", ")}
      onChange={(text) => {
        setTyped(text);
        onChange(topicsIn(text));
      }}
    />
  );
}

export function TitleFields(editing: Wording<"title" | "description" | "topics">): JSX.Element {
  return (
    <>
      <TextField
        label="Title"
        placeholder="How will the harvest go?"
        required
        {...bindText(editing, "title")}
      />
      <TextField label="Description" rows={3} {...bindText(editing, "description")} />
      <TopicsField {...bind(editing, "topics")} />
    </>
  );
}

export function LatentNameFields({
  ends,
  label = "What the questions have in common",
  ...editing
}: Editing<Schema<"LatentWording">> & { ends: boolean; label?: string }): JSX.Element {
  return (
    <>
      <TextField
        label={label}
        placeholder="The state of the harvest"
        {...bindText(editing, "name")}
      />
      {ends && (
        <div class="fields">
          <TextField
            label="Its low end"
            placeholder="Goes badly"
            {...bindText(editing, "lowLabel")}
          />
          <TextField
            label="Its high end"
            placeholder="Goes well"
            {...bindText(editing, "highLabel")}
          />
        </div>
      )}
    </>
  );
}

export function RegionFields({
  factors,
  ...editing
}: Wording<"regions"> & { factors?: Schema<"LatentWording">[] }): JSX.Element {
  const regions = { ...bind(editing, "regions"), value: editing.value.regions ?? [] };
  return (
    <>
      <p class="aside">
        Name a range of the scale, such as “War”, and the market gives its chance and every
        question’s odds within it.
      </p>
      {entriesOf(regions).map((region, index) => (
        <FieldGroup key={index} name={region.path} class="field-row">
          <TextField label="Range’s name" required {...bind(region, "name")} />
          {factors && (
            <SelectField
              label="Of"
              options={factors.map(({ name = "" }, factor) => [factor, name])}
              {...bind(region, "factor")}
              value={region.value.factor ?? 0}
            />
          )}
          <NumberField label="From" placeholder="The bottom" {...bind(region, "from")} />
          <NumberField label="To" placeholder="The top" {...bind(region, "to")} />
          <RemoveButton label="Remove this range" onClick={region.remove} />
        </FieldGroup>
      ))}
      <AddButton
        text="Name a range"
        onClick={() => regions.onChange([...regions.value, { name: "" }])}
      />
    </>
  );
}

export function TotalFields(editing: Wording<"total">): JSX.Element {
  const total = within(editing, "total", {});
  return (
    <div class="fields">
      <TextField
        label="What the questions’ weights add up to"
        placeholder="Electoral votes"
        {...bindText(total, "name")}
      />
      <NumberField
        label="The total to reach"
        placeholder="270"
        {...bind(total, "threshold")}
        value={total.value.threshold ?? undefined}
      />
    </div>
  );
}
