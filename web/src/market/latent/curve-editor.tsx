import { MoveHorizontal } from "lucide-preact";
import type { JSX } from "preact";

import type { Latent, Schema } from "../../api/types";
import { Line, type Point } from "../../charts/marks";
import { type Frame, placeIn } from "../../charts/plot";
import {
  latentAt,
  precisionOf,
  sdLimitsOf,
  type Spread,
  spreadOf,
  domainOf,
  valueText,
  viewAt,
} from "../../forecast/latent";
import { curveOf, heightAt, LatentCurve } from "../../forecast/latent-curve";
import { followPointer, type Offset } from "../../lib/drag";
import { measure } from "../../lib/format";
import { clamp, snap } from "../../lib/numbers";
import { Handle } from "../../ui/handle";
import { useMarketContext } from "../context";
import type { BetQuoter } from "../bet-quoter";

/** Where the draft aims the latent, and where it would end up. They differ under a budget. */
export function draftSpreads(
  quoter: BetQuoter,
  factor: number,
): { aim?: Spread; reached?: Spread } {
  const [move, quote] = [quoter.draft.value?.move, quoter.quote.value];
  const quoted = quote && spreadOf(viewAt(quote.latent, factor));
  if (move?.kind !== "latent" || (move.factor ?? 0) !== factor) return { reached: quoted };
  // The curve follows the pointer without waiting for the server.
  return { aim: move, reached: quoter.stopped.value ? quoted : move };
}

interface HandlesProps {
  frame: Frame;
  latent: Latent;
  spread: Spread;
  /** The curve that they sit on. */
  curve: Point[];
  tone: string;
  onChange: (spread: Spread) => void;
}

function Handles({ frame, latent, spread, curve, tone, onChange }: HandlesProps): JSX.Element {
  const { mean, sd } = spread;
  const [low, high] = domainOf(latent);
  const [perPixel, precision] = [(high - low) / frame.right, precisionOf(latent)];
  const along =
    (from: number, sign: number) =>
    ({ dx }: Offset) =>
      snap(from + sign * dx * perPixel, precision);
  const placeAt = (value: number) => placeIn(frame, value, heightAt(curve, value));
  const shift = (to: number): void => {
    onChange({ mean: clamp(to, low, high), sd });
  };
  const grabCurve = (press: PointerEvent): void => {
    followPointer(press, (offset) => {
      // A finger that is scrolling the page must not start a bet.
      if (Math.abs(offset.dx) > Math.abs(offset.dy) || press.pointerType !== "touch")
        shift(along(mean, 1)(offset));
    });
  };
  return (
    <div class="drag-surface" onPointerDown={grabCurve}>
      <Handle
        class={`knob centre ${tone}`}
        style={placeAt(mean)}
        label="Where it will end up"
        {...{
          value: mean,
          text: valueText(latent, mean),
          min: low,
          max: high,
          step: precision * 5,
        }}
        grab={() => along(mean, 1)}
        onChange={shift}
      >
        <MoveHorizontal size={16} />
      </Handle>
      {[-1, 1].map((side) => (
        <Handle
          key={side}
          class={`knob ${tone}`}
          style={placeAt(mean + side * sd)}
          label={`How unsure you are, ${side < 0 ? "left" : "right"} handle`}
          {...{ value: sd, text: `give or take ${measure(sd, precision)}`, step: precision * 5 }}
          {...sdLimitsOf(latent)}
          grab={() => along(sd, side)}
          onChange={(to) => onChange({ mean, sd: to })}
        />
      ))}
    </div>
  );
}

function RegionShade({ frame, region }: { frame: Frame; region: Schema<"Region"> }): JSX.Element {
  const place = (value: number): number => clamp(frame.x(value), frame.left, frame.right);
  const left = region.from === undefined ? frame.left : place(region.from);
  const right = region.to === undefined ? frame.right : place(region.to);
  return (
    <g class="region">
      <rect x={left + 1} width={Math.max(0, right - left - 2)} height={frame.bottom} rx={6} />
      {right - left > region.name.length * 7 + 16 && (
        <text
          x={region.to === undefined ? right - 10 : left + 10}
          y={20}
          text-anchor={region.to === undefined ? "end" : "start"}
        >
          {region.name}
        </text>
      )}
    </g>
  );
}

/** The latent's curve, to drag by its middle or its sides. */
export function CurveEditor({ factor }: { factor: number }): JSX.Element {
  const { live, quoter } = useMarketContext();
  const market = live.market.value;
  const latent = latentAt(market.latent, factor);
  const regions = market.regions.filter((region) => (region.factor ?? 0) === factor);
  const move = quoter.draft.value?.move;
  const several = market.latent.factors && {
    factor,
    holdOthers: move?.kind === "latent" && move.holdOthers,
  };
  const { aim, reached } = draftSpreads(quoter, factor);
  // A bet can change the curve's shape, which a quote has once the pointer rests.
  const quoted = quoter.quote.value && viewAt(quoter.quote.value.latent, factor);
  const shape = quoted?.density ? quoted : latent;
  const held = aim ?? reached ?? spreadOf(latent);
  const handles = (frame: Frame): JSX.Element => (
    <Handles
      frame={frame}
      latent={latent}
      spread={held}
      curve={curveOf(shape, held)}
      tone={reached ? "yours" : "market"}
      onChange={(spread) => quoter.propose({ kind: "latent", ...spread, ...several })}
    />
  );
  return (
    <LatentCurve
      latent={latent}
      height={232}
      changed={reached && curveOf(shape, reached)}
      overlay={latent.draggable ? handles : undefined}
    >
      {(frame) => (
        <>
          {regions.map((region) => (
            <RegionShade key={region.name} frame={frame} region={region} />
          ))}
          {aim && aim !== reached && (
            <Line frame={frame} points={curveOf(shape, aim)} tone="ghost yours" />
          )}
        </>
      )}
    </LatentCurve>
  );
}
