import type { JSX } from "preact";

import type { Answers } from "../api/types";
import { type Labelled, NumberField, SelectField, TextField } from "../ui/fields";

interface Props extends Labelled {
  answers: Answers;
  required?: boolean;
  value: number | undefined;
  onChange: (value: number | undefined) => void;
}

/** A number, a date or a level, as the question needs. */
export function ValueField({ answers, value, onChange, ...labels }: Props): JSX.Element {
  if (answers.kind === "date") {
    return (
      <TextField
        {...labels}
        type="date"
        value={value === undefined ? "" : new Date(value).toISOString().slice(0, 10)}
        onChange={(text) => onChange(Number.isNaN(Date.parse(text)) ? undefined : Date.parse(text))}
      />
    );
  }
  if (answers.levels) {
    const options = [
      [undefined, "Choose…"] as const,
      ...answers.levels.map((level, index) => [index, level] as const),
    ];
    return (
      <SelectField
        {...labels}
        options={options}
        value={value === undefined ? value : Math.round(value)}
        onChange={onChange}
      />
    );
  }
  return <NumberField {...labels} {...{ value, onChange }} unit={answers.unit} />;
}
