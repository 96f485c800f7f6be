import type { ComponentChildren, CSSProperties, JSX } from "preact";

import { followPointer, type Offset } from "../lib/drag";
import { clamp, snap } from "../lib/numbers";

export interface Slide {
  label: string;
  value: number;
  /** The value in words, for screen readers. */
  text: string;
  min: number;
  max: number;
  /** What one arrow key adds. */
  step: number;
  onChange: (value: number) => void;
}

interface Props extends Slide {
  class: string;
  style?: CSSProperties;
  /** Called on a press. Gives the value that each later offset of the pointer stands for. */
  grab: (press: PointerEvent) => (offset: Offset) => number;
  children?: ComponentChildren;
}

const STEPS_BY_KEY: Record<string, number> = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
  End: Infinity,
  Home: -Infinity,
};

/** One number that moves by mouse, touch or keyboard. */
export function Handle(props: Props): JSX.Element {
  const { value, min, max, step } = props;
  const change = (next: number): void => {
    props.onChange(clamp(next, min, max));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const steps = STEPS_BY_KEY[event.key];
    if (steps === undefined) return;
    event.preventDefault();
    change(snap(value + steps * step, step));
  };
  const onPointerDown = (press: PointerEvent): void => {
    const valueAt = props.grab(press);
    followPointer(press, (offset) => {
      change(valueAt(offset));
    });
  };
  return (
    <div
      role="slider"
      tabIndex={0}
      class={props.class}
      style={props.style}
      aria-label={props.label}
      aria-valuenow={value}
      aria-valuetext={props.text}
      aria-valuemin={min}
      aria-valuemax={max}
      onKeyDown={onKeyDown}
      onPointerDown={onPointerDown}
    >
      {props.children}
    </div>
  );
}
