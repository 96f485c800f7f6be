import type { JSX } from "preact";

import { Area, Line } from "../../charts/marks";
import { Plot } from "../../charts/plot";
import { axisOf, centreOf, YES_NO } from "../../forecast/answers";
import { clamp } from "../../lib/numbers";
import { Await } from "../../ui/await";
import { useMarket } from "../context";
import { timelineOf, useHistory } from "./timeline";

export function PriceHistory({
  index,
  height = 140,
}: {
  index: number;
  height?: number;
}): JSX.Element {
  const market = useMarket();
  const { answers = YES_NO, title = "" } = market.indicators[index] ?? {};
  const { shareOf, valueAt, text, ticks } = axisOf(answers);
  const share = (value: number): number => clamp(shareOf(value), 0, 1);
  return (
    <Await loaded={useHistory(market, "prices")}>
      {(history) => {
        const { axis, points } = timelineOf(
          history.filter((point) => index < point.indicators.length),
        );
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
