import { max } from "d3-array";
import type { JSX } from "preact";

import type { Answers } from "../api/types";
import { Plot } from "../charts/plot";
import { axisOf, binsOf, tailsOf } from "./answers";

interface Props {
  label: string;
  answers: Answers;
  height: number;
  /** Drawn back to front. Each has one figure for each answer. */
  layers: { tone: string; values: number[] }[];
  /** Leaves out the answers beyond a number's or date's axis. */
  withoutTails?: boolean;
}

/** A column for each bin or level of a question. */
export function AnswerChart({ label, answers, height, layers, withoutTails }: Props): JSX.Element {
  const { shareOf, valueAt, text, ticks } = axisOf(answers);
  const [below, above] = tailsOf(answers);
  const width = 1 / binsOf(answers);
  const margin = withoutTails ? 0 : width;
  const columns = layers.flatMap(({ tone, values }) =>
    values
      .map((value, place) => ({ tone, value, start: (place - below) * width }))
      .slice(withoutTails ? below : 0, values.length - (withoutTails ? above : 0)),
  );
  return (
    <Plot
      {...{ label, height }}
      x={{
        domain: [-below * margin, 1 + above * margin],
        ticks: (count) => ticks(count).map(shareOf),
        format: (share) => text(valueAt(share + 1e-9)),
      }}
      y={{ domain: [0, max(columns, ({ value }) => value) ?? 1] }}
    >
      {({ x, y, bottom }) =>
        columns.map(({ tone, value, start }, order) => (
          <rect
            key={order}
            class={`column ${tone}`}
            x={x(start) + 0.5}
            width={Math.max(1, x(width) - x(0) - 1)}
            y={y(value)}
            height={bottom - y(value)}
            rx={2}
          />
        ))
      }
    </Plot>
  );
}
