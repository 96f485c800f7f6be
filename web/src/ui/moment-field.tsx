import type { JSX } from "preact";

import { type Labelled, TextField } from "./fields";

interface Props extends Labelled {
  required?: boolean;
  value: number | undefined;
  onChange: (time: number | undefined) => void;
}

/** A date and time in the person's own time zone. */
export function MomentField({ value, onChange, ...props }: Props): JSX.Element {
  const local = (time: number): string =>
    new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  return (
    <TextField
      {...props}
      type="datetime-local"
      value={value === undefined ? "" : local(value)}
      onChange={(text) => onChange(Number.isNaN(Date.parse(text)) ? undefined : Date.parse(text))}
    />
  );
}
