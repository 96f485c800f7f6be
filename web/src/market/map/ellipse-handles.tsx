import { Move, MoveHorizontal, MoveVertical, RotateCw } from "lucide-preact";
import type { JSX } from "preact";

import type { Latent } from "../../api/types";
import { type Frame, placeIn } from "../../charts/plot";
import { type Ellipse, correlationText } from "../../forecast/moments";
import { RING } from "../../forecast/ellipse-plot";
import { precisionOf, sdLimitsOf, domainOf, valueText } from "../../forecast/latent";
import { measure } from "../../lib/format";
import { clamp, snap } from "../../lib/numbers";
import { Handle } from "../../ui/handle";
import { Pad } from "../../ui/pad";

const CORRELATION_MAX = 0.9;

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
    clamp(snap(value, precisionOf(latent)), ...domainOf(latent));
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
  const { x, y, sdX, sdY, correlation } = ellipse;
  const fullTiltPx = frame.x(x + RING * sdX) - frame.x(x);
  return (
    <Handle
      class={`knob tool ${tone}`}
      style={placeIn(frame, x + RING * correlation * sdX, y + RING * sdY)}
      label="How much they go together"
      {...{
        value: correlation,
        text: `they ${correlationText(correlation)}`,
        min: -CORRELATION_MAX,
        max: CORRELATION_MAX,
        step: 0.05,
      }}
      grab={() =>
        ({ dx }) =>
          snap(correlation + dx / fullTiltPx, 0.01)
        }
      onChange={(to) => onChange({ ...ellipse, correlation: to })}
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
