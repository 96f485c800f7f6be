import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Frame } from "../../charts/plot";
import {
  type Cloud,
  cloudOf,
  ellipseOf,
  type Pair,
  tieText,
  withEllipse,
} from "../../forecast/cloud";
import { CloudPlot } from "../../forecast/cloud-plot";
import { latentAt } from "../../forecast/latent";
import { measure } from "../../lib/format";
import { useQuery } from "../../lib/use-query";
import { useFloor } from "../context";
import type { Desk } from "../desk";
import { reachedLoadings } from "../questions/loadings-editor";
import { type Arrow, Arrows } from "./arrows";
import { EllipseHandles } from "./ellipse-handles";

/** Where the draft aims the cloud, and where it would end up. They differ under a budget. */
function draftClouds(desk: Desk, market: Cloud): { aim?: Cloud; reached?: Cloud } {
  const [move, quote] = [desk.draft.value?.move, desk.quote.value];
  const quoted = quote && cloudOf(quote.latent);
  if (move?.kind !== "cloud") return { reached: quoted };
  const { kind, ...lists } = move;
  const aim = { ...market, ...lists };
  return { aim, reached: desk.stopped.value ? quoted : aim };
}

/** Two latents at once: an ellipse to drag, stretch and tilt, with each question as an arrow. */
export function FactorMap({ pair }: { pair: Pair }): JSX.Element {
  const { live, desk } = useFloor();
  const { latent, indicators } = live.market.value;
  const [opened, open] = useQuery("question");
  const [pointed, point] = useState<string>();
  const [across, up] = [latentAt(latent, pair.across), latentAt(latent, pair.up)];
  const market = cloudOf(latent);
  const { aim, reached } = draftClouds(desk, market);
  const held = aim ?? reached ?? market;
  const arrows = indicators
    .filter(({ status }) => status === "open")
    .map((indicator): Arrow => {
      const loadings = reachedLoadings(desk, indicator);
      return { ...indicator, across: loadings[pair.across] ?? 0, up: loadings[pair.up] ?? 0 };
    });
  const chosen = arrows.find(({ questionId }) => questionId === (pointed ?? opened));
  const { tilt } = ellipseOf(reached ?? market, pair);
  const handles = (frame: Frame): JSX.Element => (
    <EllipseHandles
      {...{ frame, across, up }}
      ellipse={ellipseOf(held, pair)}
      tone={reached ? "yours" : "market"}
      onChange={(ellipse) => desk.propose({ kind: "cloud", ...withEllipse(held, pair, ellipse) })}
    />
  );
  return (
    <>
      <CloudPlot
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
      </CloudPlot>
      <p class="map-caption">
        {reached ? "You say" : "The market says"} that “{across.name}” and “{up.name}”{" "}
        <b>{tieText(tilt)}</b> ({measure(tilt, 0.01)}).
        <small>
          {chosen?.title ??
            "Each arrow is a question, and points the way in which it gets likelier. Pick one."}
        </small>
      </p>
    </>
  );
}
