import type { ComponentChildren, JSX } from "preact";

import type { Loaded } from "../lib/use-load";
import { Notice } from "./notice";

interface Props<T> {
  loaded: Loaded<T>;
  children: (value: T) => ComponentChildren;
}

/** Shows a placeholder, then the loaded value or why it failed. */
export function Await<T>({ loaded, children }: Props<T>): JSX.Element {
  if (loaded.value !== undefined) return <>{children(loaded.value)}</>;
  if (!loaded.error) return <div class="placeholder" role="status" aria-label="Loading" />;
  return (
    <Notice tone="bad">
      {loaded.error.message}{" "}
      <button type="button" class="link" onClick={loaded.reload}>
        Try again
      </button>
    </Notice>
  );
}
