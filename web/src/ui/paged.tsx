import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import { useLoad } from "../lib/use-load";
import { ActionButton } from "./action-button";
import { Await } from "./await";
import { Empty } from "./page";

interface Batch<T> {
  items: T[];
  nextCursor?: string;
}

interface Props<T> {
  load: (cursor?: string) => Promise<Batch<T>>;
  /** It starts again from the first page when these change. */
  inputs: readonly unknown[];
  empty: ComponentChildren;
  children: (items: T[]) => ComponentChildren;
}

export function Paged<T>({ load, inputs, empty, children }: Props<T>): JSX.Element {
  const first = useLoad(() => load(), inputs);
  const [grown, setGrown] = useState<Batch<T> & { from: Batch<T> }>();
  return (
    <Await loaded={first}>
      {(from) => {
        const { items, nextCursor } = grown?.from === from ? grown : from;
        const more = async (): Promise<void> => {
          const next = await load(nextCursor);
          setGrown({ ...next, items: [...items, ...next.items], from });
        };
        return (
          <>
            {items.length > 0 ? children(items) : <Empty>{empty}</Empty>}
            {nextCursor && (
              <ActionButton class="button more" act={more}>
                Show more
              </ActionButton>
            )}
          </>
        );
      }}
    </Await>
  );
}
