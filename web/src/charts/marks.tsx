import { area, curveLinear, curveMonotoneX, curveStepAfter, line } from "d3-shape";
import type { JSX } from "preact";

import type { Frame } from "./plot";

export type Point = readonly [x: number, y: number];

const CURVES = { smooth: curveMonotoneX, steps: curveStepAfter, straight: curveLinear };

interface Drawn {
  frame: Frame;
  tone: string;
  shape?: keyof typeof CURVES;
}

export function Line(props: Drawn & { points: readonly Point[] }): JSX.Element {
  const { x, y } = props.frame;
  const path = line<Point>(
    (point) => x(point[0]),
    (point) => y(point[1]),
  ).curve(CURVES[props.shape ?? "smooth"]);
  return <path class={`line ${props.tone}`} d={path.digits(1)(props.points) ?? ""} />;
}

export type Span = readonly [x: number, high: number, low?: number];

/** Fills from each point down to its `low`, or to zero. */
export function Area(props: Drawn & { points: readonly Span[] }): JSX.Element {
  const { x, y } = props.frame;
  const path = area<Span>(
    (point) => x(point[0]),
    (point) => y(point[2] ?? 0),
    (point) => y(point[1]),
  ).curve(CURVES[props.shape ?? "smooth"]);
  return <path class={`area ${props.tone}`} d={path.digits(1)(props.points) ?? ""} />;
}

export function Density(props: Drawn & { points: readonly Point[] }): JSX.Element {
  return (
    <>
      <Area {...props} />
      <Line {...props} />
    </>
  );
}

/** A dashed line across the chart, at an `x` or a `y`. */
export function Rule(props: { frame: Frame; x?: number; y?: number; text?: string }): JSX.Element {
  const { frame, x, y } = props;
  const [x1, x2] = x === undefined ? [frame.left, frame.right] : [frame.x(x), frame.x(x)];
  const [y1, y2] = y === undefined ? [frame.top, frame.bottom] : [frame.y(y), frame.y(y)];
  const nearRight = x2 > (frame.left + frame.right) / 2;
  return (
    <g class="rule">
      <line x1={x1} x2={x2} y1={y1} y2={y2} />
      <text
        x={x2 + (nearRight ? -6 : 6)}
        y={y === undefined ? y1 + 10 : y1 - 6}
        text-anchor={nearRight ? "end" : "start"}
      >
        {props.text}
      </text>
    </g>
  );
}
