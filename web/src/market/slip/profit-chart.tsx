import { deviation, extent, maxIndex } from "d3-array";
import type { JSX } from "preact";

import type { Latent, Schema } from "../../api/types";
import { Area, Line, type Point } from "../../charts/marks";
import { Plot } from "../../charts/plot";
import { latentAt, shownScenarios, tickText } from "../../forecast/latent";
import { Ends } from "../../forecast/latent-curve";
import { signedCredits } from "../../lib/format";
import { Profit } from "../../ui/figures";
import { useMarketContext } from "../context";

/** Adds the points where the line crosses zero, so that gains and losses are shaded right up to it. */
function withCrossings(points: Point[]): Point[] {
  return points.flatMap(([y, profit], index): Point[] => {
    const [nextY = y, next = profit] = points[index + 1] ?? [];
    const crossing = y + ((nextY - y) * profit) / (profit - next);
    return profit * next < 0
      ? [
          [y, profit],
          [crossing, 0],
        ]
      : [[y, profit]];
  });
}

function ByLatent({
  latent,
  subject,
  points,
}: {
  latent: Latent;
  subject: string;
  points: Point[];
}): JSX.Element {
  const [from = 0, to = 1] = extent(points, ([y]) => y);
  const [worst = 0, best = 0] = extent([...points.map(([, profit]) => profit), -0.01, 0.01]);
  return (
    <div>
      <h3>Your profit, by where {subject} ends up</h3>
      <Plot
        label={`From ${signedCredits(points[0]?.[1] ?? 0)} at the low end to ${signedCredits(points.at(-1)?.[1] ?? 0)} at the high end`}
        height={124}
        x={{ domain: [from, to], format: tickText }}
        y={{ domain: [worst, best], format: signedCredits }}
      >
        {(frame) => (
          <>
            <Area
              frame={frame}
              shape="straight"
              tone="yes"
              points={points.map(([y, profit]) => [y, Math.max(0, profit)])}
            />
            <Area
              frame={frame}
              shape="straight"
              tone="no"
              points={points.map(([y, profit]) => [y, Math.min(0, profit)])}
            />
            <Line frame={frame} shape="straight" tone="plain" points={points} />
          </>
        )}
      </Plot>
      <Ends latent={latent} />
    </div>
  );
}

export function ProfitChart({ slip }: { slip: Schema<"Slip"> }): JSX.Element {
  const { live, quoter } = useMarketContext();
  const { latent } = live.market.value;
  if (latent.kind !== "classes") {
    // Of several latents, the one that the profit depends on most.
    const curves = slip.profitByFactor ?? [slip.profitByLatent ?? []];
    const factor = maxIndex(curves, (curve) => deviation(curve, ({ profit }) => profit));
    const one = latentAt(latent, factor);
    const points = curves[factor]?.map(({ y, profit }): Point => [y, profit]) ?? [];
    return (
      <ByLatent
        latent={one}
        subject={latent.factors ? `“${one.name ?? ""}”` : "it"}
        points={withCrossings(points)}
      />
    );
  }
  return (
    <div>
      <h3>Your profit, by scenario</h3>
      <ul class="pairs">
        {shownScenarios(quoter.quote.value?.latent.classes).map(({ index, name, tone }) => (
          <li key={index}>
            <span class={`swatch ${tone}`}>{name}</span>
            <b>
              <Profit amount={slip.profitByScenario?.[index] ?? 0} />
            </b>
          </li>
        ))}
      </ul>
    </div>
  );
}
