import type { JSX } from "preact";

import { TextField } from "./fields";

/** A date and time in the person's own time zone. */
export function MomentField(props: {
  label: string;
  value: number | undefined;
  onChange: (time: number | undefined) => void;
}): JSX.Element {
  const local = (time: number): string =>
    new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  return (
    <TextField
      label={props.label}
      type="datetime-local"
      value={props.value === undefined ? "" : local(props.value)}
      onChange={(text) =>
        props.onChange(Number.isNaN(Date.parse(text)) ? undefined : Date.parse(text))
      }
    />
  );
}
