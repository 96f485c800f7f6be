import { scaleLinear, type ScaleLinear } from "d3-scale";
import type { ComponentChildren, JSX } from "preact";

import { clamp } from "../lib/numbers";
import { useWidth } from "../lib/use-width";

export type Scale = ScaleLinear<number, number>;
export type Extent = readonly [number, number];

export interface Frame {
  x: Scale;
  y: Scale;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface Axis {
  domain: Extent;
  /** Labels the ticks. An axis without it has none. */
  format?: (value: number) => string;
  ticks?: (count: number) => number[];
}

interface Props {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  height: number;
  x: Axis;
  y: Axis;
  children: (frame: Frame) => ComponentChildren;
  /** HTML laid over the drawing, such as handles. */
  overlay?: (frame: Frame) => ComponentChildren;
}

const LETTER_PX = 7.4;

function ticksOf(axis: Axis, count: number): { value: number; text: string }[] {
  const { format } = axis;
  if (!format) return [];
  const values = axis.ticks?.(count) ?? scaleLinear().domain(axis.domain).ticks(count);
  return values.map((value) => ({ value, text: format(value) }));
}

/** A chart's frame: it fills its container's width, draws the axes and hands out the scales. */
export function Plot({ label, height, x, y, children, overlay }: Props): JSX.Element {
  const [container, width] = useWidth();
  const rows = ticksOf(y, Math.max(2, height / 55));
  const left = Math.max(0, ...rows.map(({ text }) => text.length * LETTER_PX + 10));
  const [top, bottom] = [8, height - (x.format ? 24 : 2)];
  const frame: Frame = {
    x: scaleLinear(x.domain, [left, width]),
    y: scaleLinear(y.domain, [bottom, top]),
    ...{ left, right: width, top, bottom },
  };
  const columns = ticksOf(x, Math.max(3, width / 110)).filter(({ value, text }) => {
    const half = (text.length * LETTER_PX) / 2;
    return frame.x(value) >= half && frame.x(value) <= width - half;
  });
  return (
    <div class="plot" ref={container} style={{ height: `${String(height)}px` }}>
      {width > 0 && (
        <svg width={width} height={height} role="img" aria-label={label}>
          {rows.map(({ value, text }) => (
            <g key={value} class="axis">
              <line x1={left} x2={width} y1={frame.y(value)} y2={frame.y(value)} />
              <text x={left - 8} y={frame.y(value) + 4} text-anchor="end">
                {text}
              </text>
            </g>
          ))}
          {columns.map(({ value, text }) => (
            <g key={value} class="axis">
              <line x1={frame.x(value)} x2={frame.x(value)} y1={bottom} y2={bottom + 5} />
              <text x={frame.x(value)} y={height - 5} text-anchor="middle">
                {text}
              </text>
            </g>
          ))}
          <line class="baseline" x1={left} x2={width} y1={bottom} y2={bottom} />
          <g>{children(frame)}</g>
        </svg>
      )}
      {width > 0 && overlay?.(frame)}
    </div>
  );
}

/** The style that puts an overlaid handle at this point, or at the chart's edge if it lies beyond. */
export function placeIn(frame: Frame, x: number, y: number): { translate: string } {
  const left = clamp(frame.x(x), frame.left + 8, frame.right - 8);
  const top = clamp(frame.y(y), frame.top, frame.bottom);
  return { translate: `${left.toFixed(1)}px ${top.toFixed(1)}px` };
}
