import type { JSX } from "preact";

import type { Estimate, Indicator } from "../../api/types";
import { axisOf, centreOf, isSameEstimate, movedTo } from "../../forecast/answers";
import { EstimateSlider } from "../../forecast/estimate-bar";
import { ifEnd, shownScenarios } from "../../forecast/latent";
import { asForecast, byScenario } from "../../forecast/scenarios";
import { useMarketContext, useMarket } from "../context";
import { questionOf, viewIn } from "../quote";
import { LoadingsEditor } from "./loadings-editor";

interface Props {
  indicator: Indicator;
}

function EndSliders({ indicator }: Props): JSX.Element {
  const { live, quoter } = useMarketContext();
  const { answers, questionId } = indicator;
  const move = quoter.draft.value?.move;
  const own = move?.kind === "curve" && move.questionId === questionId ? move : undefined;
  const ends = own ?? { low: centreOf(indicator.low), high: centreOf(indicator.high) };
  const reached = viewIn(quoter.stopped.value, questionId);
  return (
    <>
      {(["low", "high"] as const).map((end) => (
        <EstimateSlider
          key={end}
          label={ifEnd(live.market.value.latent, end)}
          answers={answers}
          estimate={indicator[end] ?? {}}
          changed={own && movedTo(answers, indicator[end] ?? {}, axisOf(answers).shareOf(own[end]))}
          reached={reached?.[end]}
          onChange={(estimate) =>
            quoter.propose({
              kind: "curve",
              questionId,
              low: ends.low,
              high: ends.high,
              [end]: centreOf(estimate),
            })
          }
        />
      ))}
    </>
  );
}

function ScenarioSliders({ indicator }: Props): JSX.Element {
  const { live, quoter } = useMarketContext();
  const { answers, questionId } = indicator;
  const move = quoter.draft.value?.move;
  const revision =
    move?.kind === "state" && questionOf(move) === questionId ? move.indicators[0] : undefined;
  const scenarios = shownScenarios(live.market.value.latent.classes);
  const market = scenarios.map(({ index }) => byScenario(indicator)[index] ?? {});
  const own = revision && byScenario(revision);
  const reached = byScenario(viewIn(quoter.stopped.value, questionId) ?? {});
  const revise = (index: number, estimate: Estimate): void => {
    const estimates = (own ?? market).with(index, estimate);
    quoter.propose({ kind: "state", indicators: [{ questionId, ...asForecast(estimates) }] });
  };
  return (
    <>
      {scenarios.map(({ name, tone, index: scenario }, index) => (
        <EstimateSlider
          key={index}
          label={`If “${name}”`}
          {...{ answers, tone }}
          estimate={market[index] ?? {}}
          changed={isSameEstimate(own?.[index], market[index]) ? undefined : own?.[index]}
          reached={reached[scenario]}
          onChange={(estimate) => revise(index, estimate)}
        />
      ))}
    </>
  );
}

/** One question's estimate at either end of the latent, or in each scenario. */
export function ConditionalEditor({ indicator }: Props): JSX.Element | null {
  const { latent, indicators } = useMarket();
  if (indicators.length === 1) return null;
  const isChoice = indicator.answers.kind === "choice";
  const Sliders = {
    continuous: isChoice ? LoadingsEditor : EndSliders,
    classes: ScenarioSliders,
    factors: LoadingsEditor,
  }[latent.kind];
  return (
    <div class={indicator.range || isChoice ? "stack whole" : "stack"}>
      <h3>How it depends on the big picture</h3>
      <div class="sliders">
        <Sliders indicator={indicator} />
      </div>
    </div>
  );
}
