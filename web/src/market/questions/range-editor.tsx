import type { JSX } from "preact";

import type { Estimate, Indicator, Range, Schema } from "../../api/types";
import { AnswerChart } from "../../forecast/answer-chart";
import { axisOf, intervalText, rangeAt } from "../../forecast/answers";
import { Tails } from "../../forecast/tails";
import { Band, Thumb, Tick, Track } from "../../ui/track";

const GAP_MIN = 0.005;

interface Props {
  indicator: Indicator;
  range: Range;
  changed?: Range;
  /** The question as the bet on `changed` would leave it. */
  quoted?: Schema<"IndicatorView">;
  /** Whether that is just what was asked for. */
  isExact: boolean;
  onChange: (estimate: Estimate) => void;
}

/** A best guess and two ends to drag, each by itself, under the market's histogram. */
export function RangeEditor(props: Props): JSX.Element {
  const { indicator, changed, quoted, onChange } = props;
  const { answers, distribution = [] } = indicator;
  const { shareOf, text } = axisOf(answers);
  const aim = changed ?? props.range;
  const reached = (props.isExact ? undefined : quoted?.range) ?? aim;
  const [low, median, high] = [shareOf(aim.low), shareOf(aim.median), shareOf(aim.high)];
  const set = (from: number, centre: number, to: number): void => {
    onChange({ range: rangeAt(answers, from, centre, to) });
  };
  const [step, tone] = [GAP_MIN, changed ? "yours" : "market"];
  return (
    <>
      <div class="range-editor">
        <AnswerChart
          withoutTails
          label="How likely the market finds each answer"
          {...{ answers, height: 110 }}
          layers={[
            { tone: changed ? "faint market" : "market", values: distribution },
            { tone: "yours", values: quoted?.distribution ?? [] },
          ]}
        />
        <Track live>
          <Band from={shareOf(reached.low)} to={shareOf(reached.high)} tone={`faint ${tone}`} />
          {reached !== aim && <Tick at={shareOf(reached.median)} tone={tone} />}
          <Thumb
            label="Low end"
            {...{ step, tone: `edge ${tone}` }}
            value={Math.max(0, low)}
            text={text(aim.low)}
            min={-0.5}
            max={median - GAP_MIN}
            onChange={(share) => set(share, median, high)}
          />
          <Thumb
            label="Best guess"
            {...{ step, tone }}
            value={median}
            text={text(aim.median)}
            min={-0.25}
            max={1.25}
            onChange={(share) => set(low + share - median, share, high + share - median)}
          />
          <Thumb
            label="High end"
            {...{ step, tone: `edge ${tone}` }}
            value={Math.min(1, high)}
            text={text(aim.high)}
            min={median + GAP_MIN}
            max={1.5}
            onChange={(share) => set(low, median, share)}
          />
        </Track>
        <Tails {...{ answers, distribution }} />
      </div>
      <p>
        {changed ? "You say" : "The market says"} about <b>{text(aim.median)}</b>, and 8 times in 10
        from <b>{intervalText(answers, aim)}</b>.
        {reached !== aim && (
          <>
            {" "}
            Your bet reaches <b>{text(reached.median)}</b>, from{" "}
            <b>{intervalText(answers, reached)}</b>.
          </>
        )}
      </p>
    </>
  );
}
