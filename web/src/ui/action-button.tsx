import type { ComponentChildren, JSX } from "preact";

import { useAction } from "../lib/use-action";
import { toastError } from "./toasts";

interface Props {
  act: () => Promise<unknown>;
  class?: string;
  label?: string;
  children: ComponentChildren;
}

/** A button that writes at once. A refusal comes up as a toast. */
export function ActionButton(props: Props): JSX.Element {
  const { busy, run } = useAction();
  const act = (): Promise<unknown> => props.act().catch(toastError);
  return (
    <button
      type="button"
      class={props.class ?? "button small"}
      aria-label={props.label}
      aria-busy={busy}
      onClick={() => run(act)}
    >
      {props.children}
    </button>
  );
}
