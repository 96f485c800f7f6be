import { max, sort } from "d3-array";
import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import type { Market, Schema } from "../../api/types";
import { percent } from "../../lib/format";
import { useLoad } from "../../lib/use-load";
import { Await } from "../../ui/await";
import { Card } from "../../ui/card";
import { Empty } from "../../ui/page";
import { Shortlist } from "../../ui/shortlist";
import { Meter } from "../../ui/track";
import { useMarket, useRevision } from "../context";

function Ranking({ market, items }: { market: Market } & Schema<"Watchlist">): JSX.Element {
  const titles = new Map(market.indicators.map(({ questionId, title }) => [questionId, title]));
  const most = max(items, ({ share }) => share) ?? 1;
  if (items.length === 0) return <Empty>Every question has its answer.</Empty>;
  return (
    <Shortlist items={sort(items, ({ share }) => -share)} first={5}>
      {(shown) => (
        <ol class="sliders">
          {shown.map(({ questionId, share }) => (
            <li key={questionId} class="slider">
              <a class="caption quiet" href={`/markets/${market.id}?question=${questionId}`}>
                {titles.get(questionId)}
              </a>
              <b class="reading">{percent(share)}</b>
              <Meter share={share / most} />
            </li>
          ))}
        </ol>
      )}
    </Shortlist>
  );
}

export function Watchlist(): JSX.Element {
  const market = useMarket();
  const loaded = useLoad(
    () => answer(api.GET("/v1/markets/{id}/watchlist", at(market.id))),
    [useRevision()],
  );
  return (
    <Card
      title="What to watch"
      lead="How much of the doubt about the big picture each answer would clear up."
    >
      <Await loaded={loaded}>{({ items }) => <Ranking {...{ market, items }} />}</Await>
    </Card>
  );
}
