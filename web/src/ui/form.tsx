import type { ComponentChildren, JSX } from "preact";

import { useAction } from "../lib/use-action";
import { Failure } from "./notice";

interface Props {
  /** The text of its button. */
  action: string;
  submit: () => Promise<unknown>;
  disabled?: boolean;
  children?: ComponentChildren;
}

/** Fields, a button, and the server's reason if it refuses. */
export function Form({ action, submit, disabled, children }: Props): JSX.Element {
  const { busy, error, run } = useAction();
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        run(submit);
      }}
    >
      {children}
      <Failure error={error} />
      <button class="button primary submit" disabled={disabled} aria-busy={busy}>
        {action}
      </button>
    </form>
  );
}
