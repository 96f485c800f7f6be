import type { JSX } from "preact";

import type { Indicator, Schema } from "../../api/types";
import { Change } from "../../forecast/estimate-bar";
import { latentsOf, loadingText } from "../../forecast/latent";
import { measure } from "../../lib/format";
import { Band, Thumb, Tick, Track } from "../../ui/track";
import { useMarketContext } from "../context";
import type { BetQuoter } from "../bet-quoter";
import { questionOf, viewIn } from "../quote";

function loadingsOf({ loading = 0, loadings }: Schema<"IndicatorView">): number[] {
  return loadings ?? [loading];
}

/** A question's loadings as the draft would have them, if it changes them. */
function draftedLoadings(quoter: BetQuoter, indicator: Indicator): number[] | undefined {
  const move = quoter.draft.value?.move;
  const own = move?.kind === "state" && questionOf(move) === indicator.questionId;
  return own ? loadingsOf(move.indicators[0] ?? {}) : undefined;
}

/** The same, or as far as the bet gets if it stops short. */
export function reachedLoadings(quoter: BetQuoter, indicator: Indicator): number[] {
  const drafted = draftedLoadings(quoter, indicator);
  if (!drafted) return loadingsOf(indicator);
  const stopped = viewIn(quoter.stopped.value, indicator.questionId);
  return stopped ? loadingsOf(stopped) : drafted;
}

/** Which way, and how strongly, a question follows each latent. */
export function LoadingsEditor({ indicator }: { indicator: Indicator }): JSX.Element {
  const { live, quoter } = useMarketContext();
  const loadings = draftedLoadings(quoter, indicator) ?? loadingsOf(indicator);
  const reached = reachedLoadings(quoter, indicator);
  const revise = (factor: number, share: number): void => {
    const loading = 2 * share - 1;
    const revision = indicator.loadings
      ? { loadings: loadings.with(factor, loading) }
      : { loading };
    quoter.propose({
      kind: "state",
      indicators: [{ questionId: indicator.questionId, ...revision }],
    });
  };
  return (
    <>
      {latentsOf(live.market.value.latent).map((latent, factor) => {
        const [was = 0, aim = 0] = [loadingsOf(indicator)[factor], loadings[factor]];
        const now = reached[factor] ?? aim;
        const [share, tone] = [(now + 1) / 2, aim === was ? "market" : "yours"];
        return (
          <div key={factor} class="slider">
            <span class="caption">
              {latent.name}
              <small>{loadingText(latent, now, indicator.answers)}</small>
            </span>
            <Change was={measure(was, 0.01)} now={measure(now, 0.01)} asked={measure(aim, 0.01)} />
            <Track live>
              <Tick at={0.5} tone="zero" />
              <Band from={Math.min(0.5, share)} to={Math.max(0.5, share)} tone={tone} />
              <Thumb
                label={`Its link to ${latent.name ?? "the big picture"}`}
                {...{
                  tone,
                  value: (aim + 1) / 2,
                  text: loadingText(latent, aim, indicator.answers),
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
