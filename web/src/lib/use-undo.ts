import { useState } from "preact/hooks";

import type { Editing } from "./editing";

const STEPS_MAX = 100;

interface Undoable<T> extends Editing<T> {
  replace: (value: T) => void;
  /** Absent while there is nothing to undo. */
  undo?: () => void;
}

/** Editing that can be undone step by step. What is typed into one field at a go is one step. */
export function useUndo<T>(initial: () => T): Undoable<T> {
  const [history, setHistory] = useState<{ now: T; before: T[]; typedIn?: Element }>(() => ({
    now: initial(),
    before: [],
  }));
  const step = (next: (now: T) => T): void => {
    const focused = document.activeElement;
    const isTyping = focused?.matches(":read-write") && !focused.closest("dialog");
    const typedIn = focused && isTyping ? focused : undefined;
    setHistory(({ now, before, typedIn: last }) => ({
      now: next(now),
      before: typedIn && typedIn === last ? before : [now, ...before].slice(0, STEPS_MAX),
      typedIn,
    }));
  };
  const [previous, ...earlier] = history.before;
  return {
    value: history.now,
    onChange: (change) => step((now) => ({ ...now, ...change })),
    replace: (value) => step(() => value),
    undo: previous === undefined ? undefined : () => setHistory({ now: previous, before: earlier }),
  };
}
