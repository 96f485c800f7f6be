import { max } from "d3-array";
import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import type { Schema } from "../../api/types";
import { Area, Rule, type Span } from "../../charts/marks";
import { Plot } from "../../charts/plot";
import { tickText } from "../../forecast/latent";
import { measure, percent } from "../../lib/format";
import { readNumber } from "../../lib/numbers";
import { useLoad } from "../../lib/use-load";
import { useQuery } from "../../lib/use-query";
import { Await } from "../../ui/await";
import { Card } from "../../ui/card";
import { NumberField } from "../../ui/fields";
import { useMarket, useRevision } from "../context";

function Distribution({ total }: { total: Schema<"Total"> }): JSX.Element {
  const { lowest, probabilities, threshold = Infinity } = total;
  const gap = probabilities.length <= 60 ? 0.06 : 0;
  const columns = (reached: boolean): Span[] =>
    probabilities.flatMap((chance, offset): Span[] => {
      const value = lowest + offset;
      return value >= threshold === reached
        ? [
            [value - 0.5 + gap, chance],
            [value + 0.5 - gap, 0],
          ]
        : [];
    });
  const domain = [lowest - 0.5, lowest + probabilities.length - 0.5] as const;
  const ticks = (count: number): number[] =>
    scaleLinear().domain(domain).ticks(count).filter(Number.isInteger);
  return (
    <Plot
      label="The chance of each total"
      height={170}
      x={{ domain, ticks, format: tickText }}
      y={{ domain: [0, 1.15 * (max(probabilities) ?? 1)] }}
    >
      {(frame) => (
        <>
          <Area frame={frame} shape="steps" tone="solid faint market" points={columns(false)} />
          <Area frame={frame} shape="steps" tone="solid market" points={columns(true)} />
          {threshold > domain[0] && threshold < domain[1] && (
            <Rule frame={frame} x={threshold - 0.5} text={String(threshold)} />
          )}
        </>
      )}
    </Plot>
  );
}

/** The chance that the questions' weights, or just the yeses, add up to a mark. */
export function Total(): JSX.Element {
  const { id, total, indicators } = useMarket();
  const [typed, setTyped] = useQuery("total");
  const weighted = indicators.some(({ weight }) => weight);
  const yesNo = indicators.filter(({ answers }) => answers.kind === "yesNo");
  const half =
    Math.floor(yesNo.reduce((sum, { weight = weighted ? 0 : 1 }) => sum + weight, 0) / 2) + 1;
  const threshold = Math.round(readNumber(typed) ?? total?.threshold ?? half);
  const loaded = useLoad(
    () => answer(api.POST("/v1/markets/{id}/total", { ...at(id), body: { threshold } })),
    [useRevision(), threshold],
  );
  return (
    <Card
      title={total?.name?.trim() ? total.name : weighted ? "The total" : "How many come true"}
      lead={
        weighted
          ? "Each yes adds its question’s weight."
          : "The number of questions that end in yes."
      }
      tools={
        <div class="inline-field">
          <NumberField
            label="At least"
            value={threshold}
            onChange={(value) => setTyped(String(value ?? ""))}
          />
        </div>
      }
    >
      <Await loaded={loaded}>
        {(distribution) => (
          <>
            <p class="headline">
              <b>{percent(distribution.atLeast ?? 0)}</b> chance of {distribution.threshold} or
              more. The average is {measure(distribution.mean, 0.1)}.
            </p>
            <Distribution total={distribution} />
          </>
        )}
      </Await>
    </Card>
  );
}
