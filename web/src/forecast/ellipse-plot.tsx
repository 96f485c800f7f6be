import type { ComponentChildren, JSX } from "preact";

import type { Latent } from "../api/types";
import { Line } from "../charts/marks";
import { type Frame, Plot } from "../charts/plot";
import {
  momentsOf,
  type Ellipse,
  ellipseOf,
  outlineOf,
  type Pair,
  correlationText,
} from "./moments";
import { endName, latentAt, domainOf, tickText } from "./latent";
import { Ends } from "./latent-curve";

/** The outer ring, in standard deviations. */
export const RING = 2;

function Rings({
  frame,
  ellipse,
  tone,
}: {
  frame: Frame;
  ellipse: Ellipse;
  tone: string;
}): JSX.Element {
  return (
    <>
      {[RING, 1].map((radius) => (
        <Line
          key={radius}
          frame={frame}
          shape="straight"
          tone={`ring ${tone}`}
          points={outlineOf(ellipse, radius)}
        />
      ))}
    </>
  );
}

interface Props {
  latent: Latent;
  pair: Pair;
  height: number;
  /** A second ellipse, behind which the market's becomes a ghost. */
  changed?: Ellipse;
  /** Leaves out the axes' numbers and ends. */
  plain?: boolean;
  children?: (frame: Frame) => ComponentChildren;
  overlay?: (frame: Frame) => ComponentChildren;
}

/** A map with two latents as its axes, and the market's belief as an ellipse. */
export function EllipsePlot({ latent, pair, changed, plain, ...props }: Props): JSX.Element {
  const [across, up] = [latentAt(latent, pair.across), latentAt(latent, pair.up)];
  const ellipse = ellipseOf(momentsOf(latent), pair);
  const format = plain ? undefined : tickText;
  const summary = `“${across.name ?? ""}” and “${up.name ?? ""}” ${correlationText(ellipse.correlation)}`;
  return (
    <div class={plain ? "small-map" : undefined}>
      <Plot
        label={summary}
        height={props.height}
        x={{ domain: domainOf(across), format }}
        y={{ domain: domainOf(up), format }}
        overlay={props.overlay}
      >
        {(frame) => (
          <>
            <Rings {...{ frame, ellipse }} tone={changed ? "ghost market" : "market"} />
            {changed && <Rings frame={frame} ellipse={changed} tone="yours" />}
            {!plain && (
              <>
                <text class="note strong" x={frame.left + 4} y={frame.top + 8}>
                  ↑ {endName(up, "high")}
                </text>
                <text class="note strong" x={frame.left + 4} y={frame.bottom - 6}>
                  ↓ {endName(up, "low")}
                </text>
              </>
            )}
            {props.children?.(frame)}
          </>
        )}
      </Plot>
      {plain ? <p class="aside">{summary}</p> : <Ends latent={across} />}
    </div>
  );
}
