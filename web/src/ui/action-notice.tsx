import type { JSX } from "preact";

import { isFailure, Unconfirmed } from "../api/errors";
import type { Action } from "../lib/use-action";
import { Notice } from "./notice";

/** Why a write did not end well. `failed` opens the message only if nothing can have happened. */
export function ActionNotice(props: { action: Action; failed?: string }): JSX.Element | null {
  const { error, repeat } = props.action;
  if (!error) return null;
  if (isFailure(error)) {
    return (
      <Notice tone="bad">
        {props.failed} {error.message}
      </Notice>
    );
  }
  return (
    <Notice tone="warn">
      {error.message}{" "}
      {error instanceof Unconfirmed && (
        <button type="button" class="link" onClick={repeat}>
          Try again
        </button>
      )}
    </Notice>
  );
}

/** Asks for consent to a quote that changed after it was shown. */
export function MovedNotice(props: { text: string; accept: () => void }): JSX.Element {
  return (
    <Notice tone="warn">
      The market moved while you were deciding. {props.text}{" "}
      <button type="button" class="link" onClick={props.accept}>
        Use the new figures
      </button>
    </Notice>
  );
}
