import type { ComponentChildren, JSX } from "preact";

import { signedCredits } from "../lib/format";

interface Props {
  label: string;
  note?: string;
  children: ComponentChildren;
}

/** One labelled number in a `dl` of class "figures" (tiles) or "lines" (a receipt). */
export function Figure({ label, note, children }: Props): JSX.Element {
  return (
    <div>
      <dt>
        {label}
        {note && <small>{note}</small>}
      </dt>
      <dd>{children}</dd>
    </div>
  );
}

export function Profit({ amount }: { amount: number }): JSX.Element {
  const tone = amount > 0 ? "gain" : "loss";
  return <span class={Math.abs(amount) < 0.005 ? undefined : tone}>{signedCredits(amount)}</span>;
}
