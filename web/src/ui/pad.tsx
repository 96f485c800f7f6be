import type { ComponentChildren, JSX } from "preact";

import type { Point } from "../charts/marks";
import { type Frame, placeIn } from "../charts/plot";
import { followPointer, type Offset } from "../lib/drag";

interface Props {
  class: string;
  label: string;
  /** The place in words, for screen readers. */
  text: string;
  frame: Frame;
  at: Point;
  onChange: (to: Point) => void;
  children?: ComponentChildren;
}

const STEP_PX = 6;
const OFFSETS_BY_KEY: Record<string, Offset> = {
  ArrowRight: { dx: STEP_PX, dy: 0 },
  ArrowLeft: { dx: -STEP_PX, dy: 0 },
  ArrowUp: { dx: 0, dy: -STEP_PX },
  ArrowDown: { dx: 0, dy: STEP_PX },
  PageUp: { dx: 0, dy: -10 * STEP_PX },
  PageDown: { dx: 0, dy: 10 * STEP_PX },
};

/** A point on a chart that moves both ways, by mouse, touch or keyboard. */
export function Pad({ frame, at: [x, y], ...props }: Props): JSX.Element {
  const move = ({ dx, dy }: Offset): void =>
    props.onChange([frame.x.invert(frame.x(x) + dx), frame.y.invert(frame.y(y) + dy)]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const edge = { Home: frame.left, End: frame.right }[event.key];
    const offset =
      edge === undefined ? OFFSETS_BY_KEY[event.key] : { dx: edge - frame.x(x), dy: 0 };
    if (!offset) return;
    event.preventDefault();
    move(offset);
  };
  return (
    <div
      role="slider"
      tabIndex={0}
      class={props.class}
      style={placeIn(frame, x, y)}
      aria-roledescription="two-way slider"
      aria-label={props.label}
      aria-valuenow={x}
      aria-valuemin={frame.x.invert(frame.left)}
      aria-valuemax={frame.x.invert(frame.right)}
      aria-valuetext={props.text}
      onKeyDown={onKeyDown}
      onPointerDown={(press) => followPointer(press, move)}
    >
      {props.children}
    </div>
  );
}
