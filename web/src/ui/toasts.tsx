import { signal } from "@preact/signals";
import type { JSX } from "preact";

import { Notice } from "./notice";

const SHOWN_MS = 6000;

const current = signal<{ text: string; tone: "good" | "bad" }>();

export function toast(text: string, tone: "good" | "bad" = "good"): void {
  const message = { text, tone };
  current.value = message;
  setTimeout(() => {
    if (current.value === message) current.value = undefined;
  }, SHOWN_MS);
}

export function Toasts(): JSX.Element {
  const message = current.value;
  return (
    <div class="toasts" aria-live="polite">
      {message && <Notice tone={message.tone}>{message.text}</Notice>}
    </div>
  );
}
