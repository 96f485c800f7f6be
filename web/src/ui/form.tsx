import type { ComponentChildren, JSX } from "preact";

import { useAction } from "../lib/use-action";
import { ActionNotice, MovedNotice } from "./action-notice";
import { reportReadable } from "./validity";

interface Props {
  /** The text of its button. */
  action: string;
  submit: () => Promise<unknown>;
  disabled?: boolean;
  /** A quote that changed after it was shown. The form waits until it is accepted. */
  moved?: { text: string; accept: () => void };
  children?: ComponentChildren;
}

/** Fields, a button, and the server's reason if it refuses. */
export function Form({ action, submit, disabled, moved, children }: Props): JSX.Element {
  const sending = useAction();
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (reportReadable(event.currentTarget)) sending.run(submit);
      }}
    >
      {children}
      {moved && !sending.busy && <MovedNotice {...moved} />}
      <ActionNotice action={sending} />
      <button
        class="button primary submit"
        disabled={disabled || moved !== undefined}
        aria-busy={sending.busy}
      >
        {action}
      </button>
    </form>
  );
}
