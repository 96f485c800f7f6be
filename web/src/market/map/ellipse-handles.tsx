import { Move, MoveHorizontal, MoveVertical, RotateCw } from "lucide-preact";
import type { JSX } from "preact";

import type { Latent } from "../../api/types";
import { type Frame, placeIn } from "../../charts/plot";
import { type Ellipse, tieText } from "../../forecast/cloud";
import { RING } from "../../forecast/cloud-plot";
import { precisionOf, sdLimitsOf, stageOf, valueText } from "../../forecast/latent";
import { measure } from "../../lib/format";
import { clamp, snap } from "../../lib/numbers";
import { Handle } from "../../ui/handle";
import { Pad } from "../../ui/pad";

const TILT_MAX = 0.9;

interface Props {
  frame: Frame;
  across: Latent;
  up: Latent;
  ellipse: Ellipse;
  tone: string;
  onChange: (ellipse: Ellipse) => void;
}

function Centre({ frame, across, up, ellipse, tone, onChange }: Props): JSX.Element {
  const on = (latent: Latent, value: number): number =>
    clamp(snap(value, precisionOf(latent)), ...stageOf(latent));
  return (
    <Pad
      class={`knob centre ${tone}`}
      label="Where both will end up"
      text={`${across.name ?? ""} ${valueText(across, ellipse.x)}, ${up.name ?? ""} ${valueText(up, ellipse.y)}`}
      frame={frame}
      at={[ellipse.x, ellipse.y]}
      onChange={([x, y]) => onChange({ ...ellipse, x: on(across, x), y: on(up, y) })}
    >
      <Move size={16} />
    </Pad>
  );
}

function Stretch({ axis, ...props }: Props & { axis: "x" | "y" }): JSX.Element {
  const { frame, ellipse } = props;
  const { x, y, sdX, sdY } = ellipse;
  const [latent, sd] = axis === "x" ? [props.across, sdX] : [props.up, sdY];
  const precision = precisionOf(latent);
  const perPixel = Math.abs(frame[axis].invert(1) - frame[axis].invert(0)) / RING;
  return (
    <Handle
      class={`knob tool ${axis} ${props.tone}`}
      style={axis === "x" ? placeIn(frame, x + RING * sdX, y) : placeIn(frame, x, y - RING * sdY)}
      label={`How unsure you are of ${latent.name ?? ""}`}
      {...{ value: sd, text: `give or take ${measure(sd, precision)}`, step: precision * 5 }}
      {...sdLimitsOf(latent)}
      grab={() =>
        ({ dx, dy }) =>
          snap(sd + (axis === "x" ? dx : dy) * perPixel, precision)
        }
      onChange={(to) =>
        props.onChange(axis === "x" ? { ...ellipse, sdX: to } : { ...ellipse, sdY: to })
      }
    >
      {axis === "x" ? <MoveHorizontal size={13} /> : <MoveVertical size={13} />}
    </Handle>
  );
}

/** Sits on the ellipse's highest point, which slides sideways as it tilts. */
function Tilt({ frame, ellipse, tone, onChange }: Props): JSX.Element {
  const { x, y, sdX, sdY, tilt } = ellipse;
  const fullTiltPx = frame.x(x + RING * sdX) - frame.x(x);
  return (
    <Handle
      class={`knob tool ${tone}`}
      style={placeIn(frame, x + RING * tilt * sdX, y + RING * sdY)}
      label="How much they go together"
      {...{ value: tilt, text: `they ${tieText(tilt)}`, min: -TILT_MAX, max: TILT_MAX, step: 0.05 }}
      grab={() =>
        ({ dx }) =>
          snap(tilt + dx / fullTiltPx, 0.01)
        }
      onChange={(to) => onChange({ ...ellipse, tilt: to })}
    >
      <RotateCw size={13} />
    </Handle>
  );
}

export function EllipseHandles(props: Props): JSX.Element {
  return (
    <>
      <Centre {...props} />
      <Stretch {...props} axis="x" />
      <Stretch {...props} axis="y" />
      <Tilt {...props} />
    </>
  );
}
