import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { answer, api, at } from "../../api/client";
import type { Schema } from "../../api/types";
import { Change } from "../../forecast/estimate-bar";
import { percent } from "../../lib/format";
import { paced } from "../../lib/paced";
import { useLoad } from "../../lib/use-load";
import { useMarketContext, useMarket, useRevision } from "../context";
import type { Draft } from "../quote";

/** A total can cost more than a quote, so a drag asks for these less often. */
const DRAG_GAP_MS = 100;

function headlinesOf(id: string, draft?: Draft): Promise<Schema<"Headlines">> {
  const body = { move: draft?.move, budget: draft?.budget };
  return answer(api.POST("/v1/markets/{id}/headlines", { ...at(id), body }));
}

/** The draft that was last quoted, but changing at most once in a while. */
function usePacedDraft(): Draft | undefined {
  const { quote } = useMarketContext().quoter;
  const [draft, setDraft] = useState<Draft>();
  useEffect(() => quote.subscribe(paced(() => setDraft(quote.peek()?.draft), DRAG_GAP_MS, 1)), []);
  return draft;
}

function Chance({ was, now }: { was?: number; now?: number }): JSX.Element {
  if (was === undefined) return <Change was="…" />;
  return <Change was={percent(was)} now={now === undefined ? undefined : percent(now)} />;
}

function Chips(): JSX.Element {
  const { id, regions, total } = useMarket();
  const inputs = [useRevision(), JSON.stringify([regions, total])];
  const draft = usePacedDraft();
  const market = useLoad(() => headlinesOf(id), inputs).value;
  const yours = useLoad(draft && (() => headlinesOf(id, draft)), [...inputs, draft]).value;
  return (
    <div class="chips">
      {regions.map(({ name }, index) => (
        <a key={name} class="chip" href={`/markets/${id}/if?given=${encodeURIComponent(name)}`}>
          {name}{" "}
          <Chance
            was={market?.regions[index]?.probability}
            now={yours?.regions[index]?.probability}
          />
        </a>
      ))}
      {total?.threshold !== undefined && (
        <a class="chip" href={`/markets/${id}/insights`}>
          {total.name ?? "Total"}: {total.threshold} or more{" "}
          <Chance was={market?.atLeast} now={yours?.atLeast} />
        </a>
      )}
    </div>
  );
}

/** The chances of the named ranges and of the total, and what the bet on the slip would make them. */
export function Headlines(): JSX.Element | null {
  const { regions, total } = useMarket();
  return regions.length > 0 || total?.threshold !== undefined ? <Chips /> : null;
}
