import type { ComponentChildren, JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";

import { useLoad } from "../lib/use-load";
import { ActionButton } from "./action-button";
import { Await } from "./await";
import { Empty } from "./page";

interface Batch {
  items: unknown[];
  nextCursor?: string;
}

/** One or more pages as one, with the other fields of the last. */
type Joined<B> = B & { pages: number };

interface Props<B extends Batch> {
  load: (cursor?: string) => Promise<B>;
  /** What makes it another list, which starts again from its first page. */
  inputs: readonly unknown[];
  /** When these change, every page that is open is read again. */
  changes?: readonly unknown[];
  /** It reads further pages until this holds, so that newer items cannot push out one in use. */
  isEnough?: (items: B["items"]) => boolean;
  empty?: ComponentChildren;
  children: (items: B["items"], page: B) => ComponentChildren;
}

export function Paged<B extends Batch>(props: Props<B>): JSX.Element {
  const { load, inputs, changes = [], empty, children } = props;
  const list = useMemo<{ pages: number; last?: Joined<B> }>(() => ({ pages: 1 }), [...inputs]);
  const isEnough = useRef(props.isEnough);
  isEnough.current = props.isEnough;
  const withNext = async (before?: Joined<B>): Promise<Joined<B>> => {
    const next = await load(before?.nextCursor);
    const items = [...(before?.items ?? []), ...next.items];
    return { ...next, items, pages: (before?.pages ?? 0) + 1 };
  };
  const readOpenPages = async (): Promise<Joined<B>> => {
    let read = await withNext();
    while (read.nextCursor && (read.pages < list.pages || isEnough.current?.(read.items) === false))
      read = await withNext(read);
    list.pages = Math.max(list.pages, read.pages);
    return (list.last = read);
  };
  const loaded = useLoad(readOpenPages, [list, ...changes]);
  const [grown, setGrown] = useState<{ from: Joined<B>; to: Joined<B> }>();
  // What was read stays through a failed reload, and with it whatever is being typed there.
  return (
    <Await loaded={{ ...loaded, value: loaded.value ?? list.last }}>
      {(from) => {
        const shown = grown?.from === from ? grown.to : from;
        const more = async (): Promise<void> => {
          list.pages = shown.pages + 1;
          setGrown({ from, to: await withNext(shown) });
        };
        return (
          <>
            {shown.items.length === 0 && empty ? (
              <Empty>{empty}</Empty>
            ) : (
              children(shown.items, shown)
            )}
            {shown.nextCursor && (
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
