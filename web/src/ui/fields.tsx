import type { ComponentChildren, InputHTMLAttributes, JSX } from "preact";
import { useId, useState } from "preact/hooks";

import { readNumber } from "../lib/numbers";
import type { ChoiceProps } from "./choice";

export interface Labelled {
  label: string;
  hint?: string;
  /** Keeps the label for screen readers only. */
  bare?: boolean;
}

interface Ids {
  id: string;
  "aria-describedby"?: string;
}

function Field(props: Labelled & { children: (ids: Ids) => ComponentChildren }): JSX.Element {
  const id = useId();
  const hintId = props.hint ? `${id}-hint` : undefined;
  return (
    <div class="field">
      <label for={id} class={props.bare ? "unseen" : undefined}>
        {props.label}
      </label>
      {props.children({ id, "aria-describedby": hintId })}
      {props.hint && <small id={hintId}>{props.hint}</small>}
    </div>
  );
}

interface TextProps
  extends Labelled, Pick<InputHTMLAttributes, "autocomplete" | "required" | "minLength"> {
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  type?: "text" | "password" | "search" | "date" | "datetime-local";
  /** Makes it a box of this many lines. */
  rows?: number;
}

export function TextField(props: TextProps): JSX.Element {
  const { label, hint, bare, onChange, rows, type, ...attributes } = props;
  const onInput = (event: { currentTarget: { value: string } }): void => {
    onChange(event.currentTarget.value);
  };
  return (
    <Field label={label} hint={hint} bare={bare}>
      {(ids) =>
        rows ? (
          <textarea {...ids} {...attributes} rows={rows} onInput={onInput} />
        ) : (
          <input {...ids} {...attributes} type={type as "text"} onInput={onInput} />
        )
      }
    </Field>
  );
}

interface NumberProps extends Labelled {
  value: number | undefined;
  onChange: (value: number | undefined) => void;
  unit?: string;
  /** What is wrong with the value, if anything. */
  problem?: string;
  placeholder?: string;
}

/** Keeps what is being typed ("0.", "-") on screen until the field is left. */
export function NumberField(props: NumberProps): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const unreadable = Boolean(typed?.trim()) && readNumber(typed ?? "") === undefined;
  return (
    <Field {...props} hint={props.problem ?? props.hint}>
      {(ids) => (
        <div class="with-unit">
          <input
            {...ids}
            inputMode="decimal"
            autocomplete="off"
            placeholder={props.placeholder}
            aria-invalid={unreadable || props.problem !== undefined}
            // As text: a number would be set again at each render, which drops the selection.
            value={
              typed ??
              (props.value === undefined ? "" : String(Number(props.value.toPrecision(12))))
            }
            onInput={({ currentTarget }) => {
              setTyped(currentTarget.value);
              props.onChange(readNumber(currentTarget.value));
            }}
            onBlur={() => setTyped(undefined)}
          />
          {props.unit && <span>{props.unit}</span>}
        </div>
      )}
    </Field>
  );
}

/** A probability, typed as a percentage. */
export function PercentField({ value, onChange, ...props }: NumberProps): JSX.Element {
  return (
    <NumberField
      {...props}
      unit="%"
      problem={
        value !== undefined && (value <= 0 || value >= 1)
          ? "Must be above 0 and below 100."
          : undefined
      }
      value={value === undefined ? undefined : Number((value * 100).toPrecision(6))}
      onChange={(typed) => onChange(typed === undefined ? undefined : typed / 100)}
    />
  );
}

export function SelectField<T>(props: ChoiceProps<T> & Labelled): JSX.Element {
  const chosen = props.options.findIndex(([option]) => option === props.value);
  const onChange = (event: { currentTarget: HTMLSelectElement }): void => {
    const option = props.options[event.currentTarget.selectedIndex];
    if (option) props.onChange(option[0]);
  };
  return (
    <Field label={props.label} hint={props.hint} bare={props.bare}>
      {(ids) => (
        <select {...ids} value={chosen} onChange={onChange}>
          {props.options.map(([, text], index) => (
            <option key={index} value={index}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface CheckProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Check({ label, checked, onChange }: CheckProps): JSX.Element {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {label}
    </label>
  );
}

export function SearchField(props: Pick<TextProps, "label" | "value" | "onChange">): JSX.Element {
  return <TextField bare type="search" placeholder={props.label} {...props} />;
}
