import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Answers } from "../api/types";
import { BINS_DEFAULT } from "../forecast/answers";
import { ValueField } from "../forecast/value-field";
import { bind, bindText, type Editing } from "../lib/editing";
import { clamp } from "../lib/numbers";
import { Check, NumberField, SelectField, TextField } from "../ui/fields";

const SCALES = [
  [undefined, "Even steps"],
  ["log", "Multiples (log)"],
] as const;

const LIST_WORDS = {
  ordered: { label: "Its levels, one a line, lowest first" },
  choice: {
    label: "Its answers, one a line",
    hint: "Three or more, of which exactly one will win. To link it to a scale, list them from the one that fits its low end best to the one that fits its high end.",
  },
};

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

function LevelsField(editing: Editing<Answers>): JSX.Element {
  const { value: levels = [], name, onChange } = bind(editing, "levels");
  // Blank lines and spaces stay while they are being typed.
  const [typed, setTyped] = useState("");
  const text = levels.join("\n");
  return (
    <TextField
      {...LIST_WORDS[editing.value.kind === "choice" ? "choice" : "ordered"]}
      name={name}
      rows={clamp(levels.length + 1, 4, 10)}
      value={linesOf(typed).join("\n") === text ? typed : text}
      onChange={(changed) => {
        setTyped(changed);
        onChange(linesOf(changed));
      }}
    />
  );
}

/** What a question other than yes/no can resolve to. */
export function AnswersFields(editing: Editing<Answers>): JSX.Element | null {
  const answers = editing.value;
  if (answers.kind === "yesNo") return null;
  if (answers.levels) {
    return <LevelsField {...editing} />;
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
      <NumberField label="Steps" placeholder={String(BINS_DEFAULT)} {...bind(editing, "bins")} />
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
      <div class="chips whole">
        <Check
          label={dates ? "It cannot be earlier" : "It cannot be lower"}
          checked={answers.closedMin ?? false}
          onChange={(closedMin) => editing.onChange({ closedMin })}
        />
        <Check
          label={dates ? "It cannot be later" : "It cannot be higher"}
          checked={answers.closedMax ?? false}
          onChange={(closedMax) => editing.onChange({ closedMax })}
        />
      </div>
    </div>
  );
}
