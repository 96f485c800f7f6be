import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import { useAction } from "../lib/use-action";
import { ActionNotice, MovedNotice } from "./action-notice";
import { useFieldError } from "./field-errors";
import { Notice } from "./notice";
import { reportReadable } from "./validity";

interface Props {
  /** The text of its button. */
  action: string;
  submit: () => Promise<unknown>;
  disabled?: boolean;
  /** Why a dry run of what is typed failed. A press then goes to the field at fault. */
  refused?: Error;
  /** A quote that changed after it was shown. The form waits until it is accepted. */
  moved?: { text: string; accept: () => void };
  children?: ComponentChildren;
}

/** Fields, a button, and the server's reason if it refuses. */
export function Form({ action, submit, disabled, refused, moved, children }: Props): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  const sending = useAction();
  const [pressed, setPressed] = useState<{ on?: Error; times: number }>({ times: 0 });
  const showRefused = (): void => setPressed({ on: refused, times: pressed.times + 1 });
  const isRefusedAtField = useFieldError(form, refused, pressed.on === refused ? pressed.times : 0);
  const failedAtField = useFieldError(form, sending.error, 1);
  return (
    <form
      ref={form}
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!reportReadable(event.currentTarget)) return;
        if (refused) showRefused();
        else sending.run(submit);
      }}
    >
      {children}
      {refused && !isRefusedAtField && <Notice tone="warn">{refused.message}</Notice>}
      {isRefusedAtField && (
        <p class="aside">
          The figures appear once the form is complete.{" "}
          <button type="button" class="link" onClick={showRefused}>
            Show what is left
          </button>
        </p>
      )}
      {moved && !sending.busy && <MovedNotice {...moved} />}
      {!failedAtField && <ActionNotice action={sending} />}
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
