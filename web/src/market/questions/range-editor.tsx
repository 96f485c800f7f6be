import { max } from "d3-array";
import type { JSX } from "preact";

import type { Estimate, Indicator, Range } from "../../api/types";
import { Plot } from "../../charts/plot";
import { axisOf, intervalText, rangeAround, reachOf } from "../../forecast/answers";
import { percent } from "../../lib/format";
import { Band, Thumb, Track } from "../../ui/track";

const REACH_MIN = 0.01;

function Histogram({ indicator }: { indicator: Indicator }): JSX.Element {
  const { answers, distribution = [] } = indicator;
  const { shareOf, valueAt, text, ticks } = axisOf(answers);
  const bins = answers.kind === "ordered" ? distribution : distribution.slice(1, -1);
  return (
    <Plot
      label="How likely the market finds each answer"
      height={110}
      x={{
        domain: [0, 1],
        ticks: (count) => ticks(count).map(shareOf),
        format: (share) => text(valueAt(share + 1e-9)),
      }}
      y={{ domain: [0, max(bins) ?? 1] }}
    >
      {({ x, y, bottom }) =>
        bins.map((chance, bin) => (
          <rect
            key={bin}
            class="column market"
            x={x(bin / bins.length) + 0.5}
            width={Math.max(1, x(1 / bins.length) - 1)}
            y={y(chance)}
            height={bottom - y(chance)}
            rx={2}
          />
        ))
      }
    </Plot>
  );
}

function Tails({ indicator }: { indicator: Indicator }): JSX.Element {
  const { answers, distribution = [] } = indicator;
  const { text } = axisOf(answers);
  const [below, above] = answers.kind === "date" ? ["Before", "After"] : ["Below", "Above"];
  return (
    <p class="aside spread">
      <span>
        {below} {text(answers.min ?? 0)}: {percent(distribution[0] ?? 0)}
      </span>
      <span>
        {above} {text(answers.max ?? 0)}: {percent(distribution.at(-1) ?? 0)}
      </span>
    </p>
  );
}

interface Props {
  indicator: Indicator;
  range: Range;
  changed?: Range;
  onChange: (estimate: Estimate) => void;
}

/** A median and an interval to drag, under the market's histogram. */
export function RangeEditor({ indicator, range, changed, onChange }: Props): JSX.Element {
  const { answers } = indicator;
  const { shareOf, text } = axisOf(answers);
  const shown = changed ?? range;
  const [centre, reach] = [shareOf(shown.median), reachOf(answers, shown)];
  const set = (share: number, by: number): void => {
    onChange({ range: rangeAround(answers, share, by) });
  };
  const common = { step: 0.005, tone: changed ? "yours" : "market" };
  const edge = {
    ...common,
    tone: `edge ${common.tone}`,
    onChange: (share: number) => {
      set(centre, Math.abs(share - centre));
    },
  };
  return (
    <>
      <div>
        <Histogram indicator={indicator} />
        <Track live>
          <Band from={centre - reach} to={centre + reach} tone={`faint ${common.tone}`} />
          <Thumb
            {...edge}
            label="Low end"
            value={Math.max(0, centre - reach)}
            text={text(shown.low)}
            min={-0.5}
            max={centre - REACH_MIN}
          />
          <Thumb
            {...common}
            label="Best guess"
            value={centre}
            text={text(shown.median)}
            min={-0.25}
            max={1.25}
            onChange={(share) => set(share, reach)}
          />
          <Thumb
            {...edge}
            label="High end"
            value={Math.min(1, centre + reach)}
            text={text(shown.high)}
            min={centre + REACH_MIN}
            max={1.5}
          />
        </Track>
        {answers.kind !== "ordered" && <Tails indicator={indicator} />}
      </div>
      <p>
        {changed ? "You say" : "The market says"} about <b>{text(shown.median)}</b>, and 8 times in
        10 from <b>{intervalText(answers, shown)}</b>.
      </p>
    </>
  );
}
