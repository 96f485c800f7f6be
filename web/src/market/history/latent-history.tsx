import { extent, groups, sum } from "d3-array";
import type { JSX } from "preact";

import type { Market } from "../../api/types";
import { Legend } from "../../charts/legend";
import { Area, Line } from "../../charts/marks";
import { type Frame, Plot } from "../../charts/plot";
import { outcomeText } from "../../forecast/answers";
import {
  endName,
  latentAt,
  latentsOf,
  shownScenarios,
  spreadOf,
  tickText,
  viewAt,
} from "../../forecast/latent";
import { percent } from "../../lib/format";
import { Await } from "../../ui/await";
import { useMarket } from "../context";
import { type Timeline, timelineOf, useHistory } from "./timeline";

const HEIGHT = 260;

interface Props {
  market: Market;
  timeline: Timeline;
}

function Resolutions({ market, timeline, frame }: Props & { frame: Frame }): JSX.Element {
  const resolved = market.indicators.filter(({ outcome }) => outcome !== undefined);
  const marks = groups(resolved, ({ resolvedAt = 0 }) => frame.x(timeline.placeOf(resolvedAt)));
  return (
    <>
      {marks.map(([x, questions]) => (
        <g key={x} class="resolution" transform={`translate(${String(x)},0)`}>
          <title>
            {questions
              .map(
                ({ title, answers, outcome = "" }) => `${title} ${outcomeText(answers, outcome)}`,
              )
              .join("\n")}
          </title>
          <line y1={frame.top} y2={frame.bottom} />
          <circle cy={frame.top} r={5} />
        </g>
      ))}
    </>
  );
}

function resolutionKey({ indicators }: Market): [string, string][] {
  return indicators.some(({ outcome }) => outcome !== undefined)
    ? [["plain", "A question was answered"]]
    : [];
}

function Fan({ market, timeline, factor }: Props & { factor: number }): JSX.Element {
  const latent = latentAt(market.latent, factor);
  const spreads = timeline.points.map(({ x, point }) => ({
    x,
    ...spreadOf(viewAt(point.latent, factor)),
  }));
  const [low = 0, high = 1] = extent(
    spreads.flatMap(({ mean, sd }) => [mean - 2.4 * sd, mean + 2.4 * sd]),
  );
  return (
    <>
      {market.latent.factors && <h3>{latent.name}</h3>}
      <Plot
        label="The market’s best guess and its uncertainty over time"
        height={HEIGHT}
        x={timeline.axis}
        y={{ domain: [low, high], format: tickText }}
      >
        {(frame) => (
          <>
            {[2, 1].map((width) => (
              <Area
                key={width}
                frame={frame}
                shape="steps"
                tone="market"
                points={spreads.map(({ x, mean, sd }) => [x, mean + width * sd, mean - width * sd])}
              />
            ))}
            <Line
              frame={frame}
              shape="steps"
              tone="market"
              points={spreads.map(({ x, mean }) => [x, mean])}
            />
            <text class="note" x={frame.left + 6} y={frame.top + 6}>
              ↑ {endName(latent, "high")}
            </text>
            <text class="note" x={frame.left + 6} y={frame.bottom - 5}>
              ↓ {endName(latent, "low")}
            </text>
            <Resolutions {...{ market, timeline, frame }} />
          </>
        )}
      </Plot>
      <Legend
        entries={[
          ["market", "Best guess"],
          ["faint market", "Likely, and possible"],
          ...resolutionKey(market),
        ]}
      />
    </>
  );
}

function Fans(props: Props): JSX.Element {
  return (
    <>
      {latentsOf(props.market.latent).map((_, factor) => (
        <Fan key={factor} {...props} factor={factor} />
      ))}
    </>
  );
}

function Layers({ market, timeline }: Props): JSX.Element {
  const scenarios = shownScenarios(market.latent.classes);
  const levels = timeline.points.map(({ x, point }) => {
    const then = shownScenarios(point.latent.classes);
    const weights = scenarios.map(
      ({ name }) => then.find((scenario) => scenario.name === name)?.weight ?? 0,
    );
    return { x, upTo: (layer: number) => sum(weights.slice(0, layer)) / sum(weights) };
  });
  return (
    <>
      <Plot
        label="The scenarios’ chances over time"
        height={HEIGHT}
        x={timeline.axis}
        y={{ domain: [0, 1], format: percent }}
      >
        {(frame) => (
          <>
            {scenarios.map(({ tone }, layer) => (
              <Area
                key={layer}
                frame={frame}
                shape="steps"
                tone={`solid ${tone}`}
                points={levels.map(({ x, upTo }) => [x, upTo(layer + 1), upTo(layer)])}
              />
            ))}
            <Resolutions {...{ market, timeline, frame }} />
          </>
        )}
      </Plot>
      <Legend
        entries={[
          ...scenarios.map(({ tone, name }) => [tone, name] as const),
          ...resolutionKey(market),
        ]}
      />
    </>
  );
}

export function LatentHistory(): JSX.Element {
  const market = useMarket();
  const Chart = market.latent.kind === "classes" ? Layers : Fans;
  return (
    <Await loaded={useHistory(market, "latent")}>
      {(history) => <Chart market={market} timeline={timelineOf(history)} />}
    </Await>
  );
}
