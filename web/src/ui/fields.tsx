import type { ComponentChildren, InputHTMLAttributes, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

import { type LimitText, percentLimit } from "../api/refusal-text";
import { readNumber } from "../lib/numbers";
import type { ChoiceProps } from "./choice";
import { useMark } from "./field-errors";
import { unfold } from "./validity";

export interface Labelled {
  label: string;
  /** Its path in the request, by which a refusal finds it. */
  name?: string;
  hint?: string;
  /** Keeps the label for screen readers only. */
  bare?: boolean;
}

interface FieldProps extends Labelled {
  /** What is wrong with the value, if the page itself can tell. */
  problem?: string;
  limitText?: LimitText;
}

interface InputAttributes {
  id: string;
  "aria-describedby"?: string;
  "aria-invalid": boolean;
}

function Field(
  props: FieldProps & { children: (attributes: InputAttributes) => ComponentChildren },
): JSX.Element {
  const id = useId();
  const { refusal, attributes } = useMark(`${id}-field`, props.name);
  const problem = props.problem ?? refusal?.problem(props.limitText);
  const noteId = (problem ?? props.hint) ? `${id}-note` : undefined;
  return (
    <div class="field" {...attributes}>
      <label for={id} class={props.bare ? "unseen" : undefined}>
        {props.label}
      </label>
      {props.children({ id, "aria-describedby": noteId, "aria-invalid": problem !== undefined })}
      {noteId && (
        <small id={noteId} class={problem && "problem"} role={refusal && "alert"}>
          {problem ?? props.hint}
        </small>
      )}
    </div>
  );
}

interface GroupProps {
  name: string;
  class?: string;
  children?: ComponentChildren;
}

/** Fields that the server can refuse together, such as chances that do not add up. */
export function FieldGroup({ name, children, ...props }: GroupProps): JSX.Element {
  const { refusal, attributes } = useMark(useId(), name);
  return (
    <div class={`field-group ${props.class ?? "stack"}`} {...attributes}>
      {children}
      {refusal && (
        <small class="problem whole" role="alert">
          {refusal.message}
        </small>
      )}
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

// The browser takes a year typed as "27" for the year 27, and allows years of six digits.
const LIMITS: Partial<Record<string, { min: string; max: string }>> = {
  date: { min: "1000-01-01", max: "9999-12-31" },
  "datetime-local": { min: "1000-01-01T00:00", max: "9999-12-31T23:59" },
};

export function TextField(props: TextProps): JSX.Element {
  const { label, name, hint, bare, onChange, rows, type, ...attributes } = props;
  const onInput = (event: { currentTarget: { value: string } }): void => {
    onChange(event.currentTarget.value);
  };
  return (
    <Field {...{ label, name, hint, bare }}>
      {(ids) =>
        rows ? (
          <textarea {...ids} {...attributes} rows={rows} onInput={onInput} />
        ) : (
          <input
            {...ids}
            {...attributes}
            {...LIMITS[type ?? "text"]}
            type={type as "text"}
            onInput={onInput}
            onInvalid={unfold}
          />
        )
      }
    </Field>
  );
}

interface NumberProps extends FieldProps {
  value: number | undefined;
  onChange: (value: number | undefined) => void;
  unit?: string;
  placeholder?: string;
  required?: boolean;
}

function misreading(typed: string | undefined, { unit, required }: NumberProps): string {
  if (typed === undefined || readNumber(typed, unit) !== undefined) return "";
  if (typed.trim() === "") return required ? "Type a number." : "";
  return "Type just the number, in digits, such as 2500 or 0.5.";
}

/**
 * Keeps what is being typed ("0.", "-") on screen until the field is left. Text that is no number
 * stays after that too, and makes the field invalid, which stops whatever depends on it.
 */
export function NumberField(props: NumberProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const unread = misreading(typed, props);
  const problem = unread || props.problem;
  useLayoutEffect(() => input.current?.setCustomValidity(unread), [unread]);
  // A value from elsewhere, such as a slider, replaces the text.
  useLayoutEffect(() => {
    if (document.activeElement !== input.current) setTyped(undefined);
  }, [props.value]);
  return (
    <Field {...props} problem={problem}>
      {(ids) => (
        <div class="with-unit">
          <input
            {...ids}
            ref={input}
            inputMode="decimal"
            autocomplete="off"
            placeholder={props.placeholder}
            // As text: a number would be set again at each render, which drops the selection.
            value={
              typed ??
              (props.value === undefined ? "" : String(Number(props.value.toPrecision(12))))
            }
            onInput={({ currentTarget }) => {
              setTyped(currentTarget.value);
              props.onChange(readNumber(currentTarget.value, props.unit));
            }}
            onBlur={({ currentTarget }) => {
              if (!misreading(currentTarget.value, props)) setTyped(undefined);
            }}
            onInvalid={unfold}
          />
          {props.unit && <span>{props.unit}</span>}
        </div>
      )}
    </Field>
  );
}

/** A probability, typed as a percentage. */
export function PercentField(props: NumberProps & { mayBeCertain?: boolean }): JSX.Element {
  const { value, onChange, mayBeCertain } = props;
  const chance = value ?? 0.5;
  const [fits, rule] = mayBeCertain
    ? [chance >= 0 && chance <= 1, "Must be from 0 to 100."]
    : [chance > 0 && chance < 1, "Must be above 0 and below 100."];
  return (
    <NumberField
      {...props}
      unit="%"
      limitText={percentLimit}
      problem={fits ? undefined : rule}
      value={value === undefined ? undefined : Number((value * 100).toPrecision(6))}
      onChange={(typed) => onChange(typed === undefined ? undefined : typed / 100)}
    />
  );
}

export function SelectField<T>(props: ChoiceProps<T> & Labelled): JSX.Element {
  const chosen = props.options.findIndex(([option]) => option === props.value);
  // By the time of `change`, a render that `input` caused has put the old option back.
  const onInput = (event: { currentTarget: HTMLSelectElement }): void => {
    const option = props.options[event.currentTarget.selectedIndex];
    if (option) props.onChange(option[0]);
  };
  return (
    <Field {...props}>
      {(ids) => (
        <select {...ids} value={chosen} onInput={onInput}>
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
        onInput={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {label}
    </label>
  );
}

export function SearchField(props: Pick<TextProps, "label" | "value" | "onChange">): JSX.Element {
  return <TextField bare type="search" placeholder={props.label} {...props} />;
}
