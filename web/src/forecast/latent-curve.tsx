import { max, range } from "d3-array";
import { scaleLinear } from "d3-scale";
import type { ComponentChildren, JSX } from "preact";

import type { Latent, LatentView } from "../api/types";
import { Density, type Point } from "../charts/marks";
import { type Frame, Plot } from "../charts/plot";
import { endName, type Spread, spreadOf, spreadText, domainOf, tickText } from "./latent";

// Drawn where an answer gives only the mean and sd, as in the list of markets.
const BELL = range(-4, 4.1, 0.25).map((z): Point => [z, 0.4 * Math.exp((-z * z) / 2)]);

/** A latent's shape, shifted and scaled to `to` as a drag would. */
export function curveOf(view: LatentView, to: Spread = spreadOf(view)): Point[] {
  const from = spreadOf(view);
  const standard = view.density?.map(({ y, density }): Point => [
    (y - from.mean) / from.sd,
    density * from.sd,
  ]);
  return (standard ?? BELL).map(([z, height]) => [to.mean + z * to.sd, height / to.sd]);
}

export function heightAt(curve: Point[], value: number): number {
  const [values, heights] = [curve.map(([y]) => y), curve.map(([, height]) => height)];
  return scaleLinear(values, heights).clamp(true)(value);
}

function peakOf(curve: Point[] = []): number {
  return max(curve, (point) => point[1]) ?? 0;
}

export function Ends({ latent }: { latent: Latent }): JSX.Element {
  return (
    <div class="ends">
      <span>{endName(latent, "low")}</span>
      <span>{endName(latent, "high")}</span>
    </div>
  );
}

interface Props {
  latent: Latent;
  height: number;
  /** A second curve, behind which the market's becomes a ghost. */
  changed?: Point[];
  /** Leaves out the axis's numbers. */
  plain?: boolean;
  children?: (frame: Frame) => ComponentChildren;
  overlay?: (frame: Frame) => ComponentChildren;
}

export function LatentCurve({ latent, changed, ...props }: Props): JSX.Element {
  const curve = curveOf(latent);
  const ceiling = Math.max(peakOf(curve) * (props.overlay ? 1.25 : 1), peakOf(changed) * 1.04);
  return (
    <div class="latent-curve">
      <Plot
        label={`The market expects ${spreadText(latent, spreadOf(latent))}`}
        height={props.height}
        x={{ domain: domainOf(latent), format: props.plain ? undefined : tickText }}
        y={{ domain: [0, ceiling] }}
        overlay={props.overlay}
      >
        {(frame) => (
          <>
            {props.children?.(frame)}
            <Density frame={frame} points={curve} tone={changed ? "ghost market" : "market"} />
            {changed && <Density frame={frame} points={changed} tone="yours" />}
          </>
        )}
      </Plot>
      <Ends latent={latent} />
    </div>
  );
}
