import { signal } from "@preact/signals";
import type { JSX } from "preact";

import { isFailure } from "../api/errors";
import { Notice } from "./notice";

const SHOWN_MS = 6000;

type Tone = "good" | "warn" | "bad";

const current = signal<{ text: string; tone: Tone }>();

export function toast(text: string, tone: Tone = "good"): void {
  const message = { text, tone };
  current.value = message;
  setTimeout(() => {
    if (current.value === message) current.value = undefined;
  }, SHOWN_MS);
}

export function toastError(error: unknown): void {
  toast((error as Error).message, isFailure(error) ? "bad" : "warn");
}

export function Toasts(): JSX.Element {
  const message = current.value;
  return (
    <div class="toasts" aria-live="polite">
      {message && <Notice tone={message.tone}>{message.text}</Notice>}
    </div>
  );
}
