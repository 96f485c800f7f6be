import type { JSX } from "preact";

import type { Indicator } from "../../api/types";
import { Change } from "../../forecast/estimate-bar";
import { latentsOf, loadingText } from "../../forecast/latent";
import { measure } from "../../lib/format";
import { Band, Thumb, Tick, Track } from "../../ui/track";
import { useFloor } from "../context";
import { type Desk, questionOf } from "../desk";

/** A question's loadings as the draft would have them. */
export function draftedLoadings(desk: Desk, { questionId, loadings = [] }: Indicator): number[] {
  const move = desk.draft.value?.move;
  const own = move?.kind === "state" && questionOf(move) === questionId;
  return (own ? move.indicators[0]?.loadings : undefined) ?? loadings;
}

/** Which way, and how strongly, a question follows each of several latents. */
export function LoadingsEditor({ indicator }: { indicator: Indicator }): JSX.Element {
  const { live, desk } = useFloor();
  const loadings = draftedLoadings(desk, indicator);
  const revise = (factor: number, share: number): void => {
    const revision = {
      questionId: indicator.questionId,
      loadings: loadings.with(factor, 2 * share - 1),
    };
    desk.propose({ kind: "state", indicators: [revision] });
  };
  return (
    <>
      {latentsOf(live.market.value.latent).map((latent, factor) => {
        const [was = 0, now = 0] = [indicator.loadings?.[factor], loadings[factor]];
        const [share, tone] = [(now + 1) / 2, now === was ? "market" : "yours"];
        return (
          <div key={factor} class="slider">
            <span class="caption">
              {latent.name}
              <small>{loadingText(latent, now, indicator.answers)}</small>
            </span>
            <Change was={measure(was, 0.01)} now={measure(now, 0.01)} />
            <Track live>
              <Tick at={0.5} tone="zero" />
              <Band from={Math.min(0.5, share)} to={Math.max(0.5, share)} tone={tone} />
              <Thumb
                label={`Its link to ${latent.name ?? ""}`}
                {...{
                  tone,
                  value: share,
                  text: loadingText(latent, now, indicator.answers),
                  min: 0.01,
                  max: 0.99,
                  step: 0.01,
                }}
                onChange={(to) => revise(factor, to)}
              />
            </Track>
          </div>
        );
      })}
    </>
  );
}
