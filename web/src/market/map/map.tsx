import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Frame } from "../../charts/plot";
import {
  type Moments,
  momentsOf,
  ellipseOf,
  type Pair,
  correlationText,
  withEllipse,
} from "../../forecast/moments";
import { EllipsePlot } from "../../forecast/ellipse-plot";
import { latentAt } from "../../forecast/latent";
import { measure } from "../../lib/format";
import { useQuery } from "../../lib/use-query";
import { useMarketContext } from "../context";
import type { BetQuoter } from "../bet-quoter";
import { reachedLoadings } from "../questions/loadings-editor";
import { type Arrow, Arrows } from "./arrows";
import { EllipseHandles } from "./ellipse-handles";

/** Where the draft aims the moments, and where they would end up. They differ under a budget. */
function draftClouds(quoter: BetQuoter, market: Moments): { aim?: Moments; reached?: Moments } {
  const [move, quote] = [quoter.draft.value?.move, quoter.quote.value];
  const quoted = quote && momentsOf(quote.latent);
  if (move?.kind !== "cloud") return { reached: quoted };
  const { kind, ...lists } = move;
  const aim = { ...market, ...lists };
  return { aim, reached: quoter.stopped.value ? quoted : aim };
}

/** Two latents at once: an ellipse to drag, stretch and tilt, with each question as an arrow. */
export function FactorMap({ pair }: { pair: Pair }): JSX.Element {
  const { live, quoter } = useMarketContext();
  const { latent, indicators } = live.market.value;
  const [opened, open] = useQuery("question");
  const [pointed, point] = useState<string>();
  const [across, up] = [latentAt(latent, pair.across), latentAt(latent, pair.up)];
  const market = momentsOf(latent);
  const { aim, reached } = draftClouds(quoter, market);
  const held = aim ?? reached ?? market;
  const arrows = indicators
    .filter(({ status }) => status === "open")
    .map((indicator): Arrow => {
      const loadings = reachedLoadings(quoter, indicator);
      return { ...indicator, across: loadings[pair.across] ?? 0, up: loadings[pair.up] ?? 0 };
    });
  const chosen = arrows.find(({ questionId }) => questionId === (pointed ?? opened));
  const { correlation } = ellipseOf(reached ?? market, pair);
  const handles = (frame: Frame): JSX.Element => (
    <EllipseHandles
      {...{ frame, across, up }}
      ellipse={ellipseOf(held, pair)}
      tone={reached ? "yours" : "market"}
      onChange={(ellipse) => quoter.propose({ kind: "cloud", ...withEllipse(held, pair, ellipse) })}
    />
  );
  return (
    <>
      <EllipsePlot
        {...{ latent, pair }}
        height={380}
        changed={reached && ellipseOf(reached, pair)}
        overlay={latent.draggable ? handles : undefined}
      >
        {(frame) => (
          <Arrows
            {...{ frame, arrows }}
            ellipse={ellipseOf(market, pair)}
            chosen={chosen?.questionId}
            onPoint={point}
            onChoose={open}
          />
        )}
      </EllipsePlot>
      <p class="map-caption">
        {reached ? "You say" : "The market says"} that “{across.name}” and “{up.name}”{" "}
        <b>{correlationText(correlation)}</b> ({measure(correlation, 0.01)}).
        <small>
          {chosen?.title ??
            "Each arrow is a question, and points the way in which it gets likelier. Pick one."}
        </small>
      </p>
    </>
  );
}
