import type { ComponentChildren, JSX } from "preact";

import { cssPercent } from "../lib/format";
import { snap } from "../lib/numbers";
import { Handle, type Slide } from "./handle";

/** A bar between two shares of a track's length. */
export function Band(props: { from: number; to: number; tone: string }): JSX.Element {
  const style = { left: cssPercent(props.from), right: cssPercent(1 - props.to) };
  return <span class={`band ${props.tone}`} style={style} />;
}

export function Tick(props: { at: number; tone: string }): JSX.Element {
  return <span class={`tick ${props.tone}`} style={{ left: cssPercent(props.at) }} />;
}

export function Track(props: { children: ComponentChildren; live?: boolean }): JSX.Element {
  return <div class={props.live ? "track live" : "track"}>{props.children}</div>;
}

/** A handle on a track that runs from 0 to 1. */
export function Thumb(props: Slide & { tone: string }): JSX.Element {
  const grab = (press: PointerEvent) => {
    const length = (press.currentTarget as HTMLElement).parentElement?.clientWidth ?? 1;
    return ({ dx }: { dx: number }) => snap(props.value + dx / length, props.step);
  };
  const style = { left: cssPercent(props.value) };
  return <Handle {...props} class={`thumb ${props.tone}`} style={style} grab={grab} />;
}

/** A share of a whole, as a bar. */
export function Meter(props: { share: number; tone?: string }): JSX.Element {
  return (
    <Track>
      <Band from={0} to={props.share} tone={props.tone ?? "market"} />
    </Track>
  );
}
