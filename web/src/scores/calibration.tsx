import type { JSX } from "preact";

import type { Schema } from "../api/types";
import { Line } from "../charts/marks";
import { Plot } from "../charts/plot";
import { count, percent } from "../lib/format";

function sentence({ count: forecasts, meanForecast, frequency }: Schema<"ReliabilityBin">): string {
  return `Of ${count(forecasts, "forecast")} near ${percent(meanForecast)}, ${percent(frequency)} came true.`;
}

/** A reliability diagram: what was said against how often it happened. */
export function Calibration({ bins }: { bins: Schema<"ReliabilityBin">[] }): JSX.Element {
  const axis = { domain: [-0.04, 1.04] as const, format: percent };
  return (
    <div>
      <p class="aside">How often it happened</p>
      <Plot label={bins.map(sentence).join(" ")} height={280} x={axis} y={axis}>
        {(frame) => (
          <>
            <Line
              frame={frame}
              tone="ghost plain"
              points={[
                [0, 0],
                [1, 1],
              ]}
            />
            {bins.map((bin) => (
              <g
                key={bin.from}
                class="dot market"
                transform={`translate(${frame.x(bin.meanForecast)},0)`}
              >
                <title>{sentence(bin)}</title>
                <line y1={frame.y(bin.interval.low)} y2={frame.y(bin.interval.high)} />
                <circle
                  cy={frame.y(bin.frequency)}
                  r={Math.min(10, 4 + Math.sqrt(bin.count) / 2)}
                />
              </g>
            ))}
          </>
        )}
      </Plot>
      <p class="aside middle">The chance they gave</p>
    </div>
  );
}
