import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import { isFailure } from "../../api/errors";
import { TextField } from "../../ui/fields";
import { toast } from "../../ui/toasts";

export function Reasoning(props: { value: string; onChange: (text: string) => void }): JSX.Element {
  return (
    <details class="folds">
      <summary>Say why</summary>
      <TextField
        bare
        rows={2}
        label="Your reasoning"
        placeholder="Posted as a comment on your bet"
        {...props}
      />
    </details>
  );
}

/** Attaches a comment to a bet that has been placed, and stands whatever becomes of this. */
export async function postReasoning(id: string, betVersion: number, text: string): Promise<void> {
  if (text.trim() === "") return;
  await answer(
    api.POST("/v1/markets/{id}/comments", { ...at(id), body: { text, betVersion } }),
  ).catch((error: unknown) => {
    const { message } = error as Error;
    if (isFailure(error)) toast(`Bet placed, but your comment was not. ${message}`, "bad");
    else toast("Bet placed. Your comment was not confirmed: look on the Comments tab.", "warn");
  });
}
