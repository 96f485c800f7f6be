import type { JSX } from "preact";

import type { Answers } from "../api/types";
import { ValueField } from "../forecast/value-field";
import { bind, bindText, type Editing } from "../lib/editing";
import { NumberField, SelectField, TextField } from "../ui/fields";

const SCALES = [
  [undefined, "Even steps"],
  ["log", "Multiples (log)"],
] as const;

/** What a number, date or ordered question can resolve to. */
export function AnswersFields(editing: Editing<Answers>): JSX.Element | null {
  const answers = editing.value;
  if (answers.kind === "yesNo") return null;
  if (answers.kind === "ordered") {
    return (
      <TextField
        label="Its levels, lowest first, with commas between"
        value={answers.levels?.join(",") ?? ""}
        onChange={(text) => editing.onChange({ levels: text.split(",") })}
      />
    );
  }
  const dates = answers.kind === "date";
  return (
    <div class="fields">
      <ValueField
        label={dates ? "Earliest on the chart" : "Lowest on the chart"}
        answers={answers}
        {...bind(editing, "min")}
      />
      <ValueField
        label={dates ? "Latest on the chart" : "Highest on the chart"}
        answers={answers}
        {...bind(editing, "max")}
      />
      <NumberField label="Steps" placeholder="40" {...bind(editing, "bins")} />
      {!dates && (
        <>
          <TextField label="Unit" {...bindText(editing, "unit")} />
          <SelectField
            label="Scale"
            options={SCALES}
            {...bind(editing, "scale")}
            value={answers.scale === "log" ? "log" : undefined}
          />
        </>
      )}
    </div>
  );
}
