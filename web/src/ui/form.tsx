import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import { Refusal } from "../api/errors";
import { useAction } from "../lib/use-action";
import type { Loaded } from "../lib/use-load";
import { ActionNotice, MovedNotice } from "./action-notice";
import { useFieldError } from "./field-errors";
import { Notice } from "./notice";
import { reportReadable } from "./validity";

interface Props {
  /** The text of its button. */
  action: string;
  submit: () => Promise<unknown>;
  disabled?: boolean;
  /** A dry run of what is typed. If it failed, a press goes to the field at fault, or repeats it. */
  dryRun?: Pick<Loaded<unknown>, "error" | "reload">;
  /** A quote that changed after it was shown. The form waits until it is accepted. */
  moved?: { text: string; accept: () => void };
  children?: ComponentChildren;
}

/** Fields, a button, and the server's reason if it refuses. */
export function Form({ action, submit, disabled, dryRun, moved, children }: Props): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  const sending = useAction();
  const refused = dryRun?.error;
  // A refusal is of the figures that were sent, so it goes when they are edited.
  const [outdated, setOutdated] = useState<Error>();
  const [pressed, setPressed] = useState<{ on?: Error; times: number }>({ times: 0 });
  const showRefused = (): void => setPressed({ on: refused, times: pressed.times + 1 });
  const isRefusedAtField = useFieldError(form, refused, pressed.on === refused ? pressed.times : 0);
  const failedAtField = useFieldError(form, sending.error, 1);
  return (
    <form
      ref={form}
      class="stack"
      onInput={() => setOutdated(sending.error instanceof Refusal ? sending.error : undefined)}
      onSubmit={(event) => {
        event.preventDefault();
        if (!reportReadable(event.currentTarget)) return;
        if (isRefusedAtField) showRefused();
        else if (refused) dryRun.reload();
        else sending.run(submit);
      }}
    >
      {children}
      {refused && !isRefusedAtField && (
        <Notice tone="warn">
          {refused.message}{" "}
          <button type="button" class="link" onClick={dryRun.reload}>
            Check again
          </button>
        </Notice>
      )}
      {isRefusedAtField && (
        <p class="aside">
          The figures appear once the form is complete.{" "}
          <button type="button" class="link" onClick={showRefused}>
            Show what is left
          </button>
        </p>
      )}
      {moved && !sending.busy && <MovedNotice {...moved} />}
      {!failedAtField && sending.error !== outdated && <ActionNotice action={sending} />}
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
