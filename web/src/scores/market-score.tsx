import { extent } from "d3-array";
import { format } from "d3-format";
import type { JSX } from "preact";

import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { Legend } from "../charts/legend";
import { Line } from "../charts/marks";
import { Plot } from "../charts/plot";
import { measure, percent } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { useMarket } from "../market/context";
import { timelineOf } from "../market/history/timeline";
import { Await } from "../ui/await";
import { Card } from "../ui/card";
import { Figure } from "../ui/figures";

function timesText(logRatio: number): string {
  const size = Math.abs(logRatio);
  const times = size > 14 ? `10^${Math.round(size / Math.LN10)}` : format(",.2~r")(Math.exp(size));
  return `${times}× ${logRatio < 0 ? "worse" : "better"}`;
}

function Progress({ scores }: { scores: Schema<"MarketScore">[] }): JSX.Element {
  const { axis, points } = timelineOf(scores.filter(({ questions }) => questions > 0));
  const [joint = [], apart = []] = (["logScore", "independentLogScore"] as const).map((key) =>
    points.map(({ x, point }) => [x, Math.exp(point[key] / point.questions)] as const),
  );
  const [low = 0, high = 1] = extent([...joint, ...apart], ([, chance]) => chance);
  return (
    <>
      <h3>The chance it gave the right answer, per open question</h3>
      <Plot
        label="The market’s score over time"
        height={170}
        x={axis}
        y={{ domain: [Math.max(0, low - 0.05), Math.min(1, high + 0.05)], format: percent }}
      >
        {(frame) => (
          <>
            <Line frame={frame} shape="steps" tone="ghost plain" points={apart} />
            <Line frame={frame} shape="steps" tone="market" points={joint} />
          </>
        )}
      </Plot>
      <Legend
        entries={[
          ["market", "This market"],
          ["faint plain", "The same prices, taken one by one"],
        ]}
      />
    </>
  );
}

export function MarketScore(): JSX.Element {
  const { id, indicators } = useMarket();
  const loaded = useLoad(() => answer(api.GET("/v1/markets/{id}/scores", at(id))), [id]);
  return (
    <Card
      title="How the market did"
      lead="Judged by how likely it made what really happened, just before its first question closed."
    >
      <Await loaded={loaded}>
        {({ opening, closing, points }) => (
          <>
            <dl class="figures">
              {opening.questions === closing.questions && (
                <Figure label="What betting added" note="Against its opening prices">
                  {timesText(closing.logScore - opening.logScore)}
                </Figure>
              )}
              {indicators.length > 1 && (
                <Figure
                  label="What the big picture added"
                  note="Against unlinked questions (Bayes factor)"
                >
                  {timesText(closing.logBayesFactor)}
                </Figure>
              )}
              {closing.brier !== undefined && (
                <Figure label="Brier score" note="0 is perfect, 0.25 a coin toss">
                  {measure(closing.brier, 0.001)}
                </Figure>
              )}
            </dl>
            <Progress scores={points} />
          </>
        )}
      </Await>
    </Card>
  );
}
