import { sort } from "d3-array";
import type { JSX } from "preact";

import type { Indicator } from "../../api/types";
import { Legend } from "../../charts/legend";
import { Area, Line } from "../../charts/marks";
import { Plot } from "../../charts/plot";
import { axisOf, centreOf, YES_NO } from "../../forecast/answers";
import { percent } from "../../lib/format";
import { clamp } from "../../lib/numbers";
import { Await } from "../../ui/await";
import { useMarket } from "../context";
import { type Timeline, timelineOf, useHistory } from "./timeline";

const LINES_MAX = 6;

/** A line for each of the answers that are likeliest now. */
function ChoiceHistory(
  props: Timeline & { index: number; indicator: Indicator; height: number },
): JSX.Element {
  const { index, indicator, height, axis, points } = props;
  const { title, answers, distribution = [] } = indicator;
  const likeliest = sort(distribution.keys(), (place) => -(distribution[place] ?? 0));
  const lines = sort(likeliest.slice(0, LINES_MAX)).map((place, order) => ({
    place,
    tone: `series-${order}`,
  }));
  return (
    <>
      <Plot
        label={`The prices of “${title}” over time`}
        height={height}
        x={axis}
        y={{ domain: [0, 1], format: percent }}
      >
        {(frame) =>
          lines.map(({ place, tone }) => (
            <Line
              key={place}
              {...{ frame, tone, shape: "steps" }}
              points={points.map(({ x, point }) => [
                x,
                point.indicators[index]?.distribution?.[place] ?? 0,
              ])}
            />
          ))
        }
      </Plot>
      <Legend entries={lines.map(({ place, tone }) => [tone, answers.levels?.[place] ?? ""])} />
    </>
  );
}

export function PriceHistory({
  index,
  height = 140,
}: {
  index: number;
  height?: number;
}): JSX.Element {
  const market = useMarket();
  const indicator = market.indicators[index];
  const { answers = YES_NO, title = "" } = indicator ?? {};
  const { shareOf, valueAt, text, ticks } = axisOf(answers);
  const share = (value: number): number => clamp(shareOf(value), 0, 1);
  return (
    <Await loaded={useHistory(market, "prices")}>
      {(history) => {
        const timeline = timelineOf(history.filter((point) => index < point.indicators.length));
        if (indicator?.answers.kind === "choice")
          return <ChoiceHistory {...timeline} {...{ index, indicator, height }} />;
        const { axis, points } = timeline;
        const prices = points.map(({ x, point }) => ({ x, ...point.indicators[index] }));
        return (
          <Plot
            label={`The price of “${title}” over time`}
            height={height}
            x={axis}
            y={{
              domain: [0, 1],
              ticks: (count) => ticks(count).map(shareOf),
              format: (at) => text(valueAt(at * (1 + 1e-9))),
            }}
          >
            {(frame) => (
              <>
                <Area
                  frame={frame}
                  shape="steps"
                  tone="market"
                  points={prices.map(({ x, probability = 0, range }) =>
                    range ? [x, share(range.high), share(range.low)] : [x, probability],
                  )}
                />
                <Line
                  frame={frame}
                  shape="steps"
                  tone="market"
                  points={prices.map((price) => [price.x, share(centreOf(price))])}
                />
              </>
            )}
          </Plot>
        );
      }}
    </Await>
  );
}
