import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

interface Props<T> {
  items: T[];
  /** How many to show before the button for the rest. */
  first: number;
  children: (shown: T[]) => ComponentChildren;
}

export function Shortlist<T>({ items, first, children }: Props<T>): JSX.Element {
  const [whole, setWhole] = useState(false);
  const cut = !whole && items.length > first + 2;
  return (
    <>
      {children(cut ? items.slice(0, first) : items)}
      {cut && (
        <button type="button" class="button more" onClick={() => setWhole(true)}>
          Show all {items.length}
        </button>
      )}
    </>
  );
}
