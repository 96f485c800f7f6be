// Shows a refusal at the field that it is about. Fields are found by `data-field`, their API path.
import { signal, useComputed } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

import { Refusal } from "../api/errors";
import { belongTogether } from "./validity";

interface Mark {
  id: string;
  refusal: Refusal;
  /** Whether it answers a press. Otherwise it waits until its field has been edited and left. */
  pressed: boolean;
}

const marks = signal<Mark[]>([]);

/** The field that the refusal names, or else the nearest group around it. */
function fieldOf({ field }: Refusal, anchor: Element): HTMLElement | undefined {
  const fields = [...document.querySelectorAll<HTMLElement>("[data-field]")].filter((element) =>
    belongTogether(anchor, element),
  );
  for (let path = field; path !== ""; path = path.replace(/(\.?[^.[]+|\[[^[]*)$/, "")) {
    const found = fields.find(({ dataset }) => dataset.field === path);
    if (found) return found;
  }
  return undefined;
}

function reveal(field: HTMLElement): void {
  field.closest("details")?.setAttribute("open", "");
  field.scrollIntoView({ block: "center" });
  field.querySelector<HTMLElement>("input, select, textarea")?.focus({ preventScroll: true });
}

/**
 * Marks the field near `anchor` that `error` is about, and says whether there is one. Each rise in
 * `presses` goes to it. With no presses, the mark waits until the field has been edited and left.
 */
export function useFieldError(
  anchor: RefObject<Element | null>,
  error: Error | undefined,
  presses = 0,
): boolean {
  const [placed, setPlaced] = useState(false);
  useLayoutEffect(() => {
    const refusal = error instanceof Refusal ? error : undefined;
    const field = refusal && anchor.current && fieldOf(refusal, anchor.current);
    setPlaced(Boolean(field));
    if (!field) return undefined;
    const mark = { id: field.id, refusal, pressed: presses > 0 };
    marks.value = [mark, ...marks.peek()];
    if (mark.pressed) reveal(field);
    return () => {
      marks.value = marks.peek().filter((other) => other !== mark);
    };
  }, [error, presses]);
  return placed;
}

/** A message that appeared during a press would move the button from under the pointer. */
function afterPress(show: () => void): void {
  if (document.querySelector(":active")) document.addEventListener("mouseup", show, { once: true });
  else show();
}

interface Marked {
  refusal?: Refusal;
  /** For the element that wraps the field. */
  attributes: { id: string; "data-field"?: string; onInput: () => void; onFocusOut: () => void };
}

/** The other half: the refusal that a field or a group of fields has to show. */
export function useMark(id: string, name: string | undefined): Marked {
  const mark = useComputed(() => marks.value.find((one) => one.id === id)).value;
  const [editing, setEditing] = useState<"never" | "now" | "done">("never");
  const [answered, setAnswered] = useState<Mark>();
  const shows = mark !== answered && (mark?.pressed || editing === "done");
  return {
    refusal: shows ? mark?.refusal : undefined,
    attributes: {
      id,
      "data-field": name,
      onInput: () => {
        setEditing("now");
        if (mark?.pressed) setAnswered(mark);
      },
      onFocusOut: () => afterPress(() => setEditing((was) => (was === "never" ? was : "done"))),
    },
  };
}
