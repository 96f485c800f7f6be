import { useState } from "preact/hooks";

import type { Editing } from "./editing";

export function useEditing<T>(initial: T | (() => T)): Editing<T> {
  const [value, setValue] = useState(initial);
  return {
    value,
    onChange: (change) => {
      setValue((before) => ({ ...before, ...change }));
    },
  };
}
