import type { JSX } from "preact";

import { accountId } from "../account/session";
import { Welcome } from "../app/welcome";
import { TopicBar } from "../community/topics";
import { useQuery } from "../lib/use-query";
import { useTitle } from "../lib/use-title";
import { loadTiles, MarketTiles } from "../market/tile";
import { Choice } from "../ui/choice";
import { SearchField, SelectField } from "../ui/fields";
import { Paged } from "../ui/paged";

const STATUSES = [
  [undefined, "All"],
  ["open", "Open"],
  ["closed", "Closed"],
  ["settled", "Settled"],
] as const;

const ORDERS = [
  [undefined, "Newest"],
  ["active", "Latest bets"],
  ["volume", "Most staked"],
] as const;

export function MarketsPage(): JSX.Element {
  useTitle("Markets");
  const [search, setSearch] = useQuery("search");
  const [statusText, setStatus] = useQuery("status");
  const [sortText, setSort] = useQuery("sort");
  const topic = useQuery("topic")[0].trim() || undefined;
  const following = (useQuery("following")[0] !== "" && Boolean(accountId.value)) || undefined;
  const status = STATUSES.find(([value]) => value === statusText)?.[0];
  const sort = ORDERS.find(([value]) => value === sortText)?.[0];
  const filter = { search: search.trim() || undefined, status, topic, following };
  const filtered = Object.values(filter).some(Boolean);
  return (
    <div class="page">
      <Welcome />
      <div class="toolbar" role="search">
        <SearchField label="Search markets" value={search} onChange={setSearch} />
        <Choice
          label="Status"
          options={STATUSES}
          value={status}
          onChange={(value) => setStatus(value ?? "")}
        />
        <SelectField
          bare
          label="Order"
          options={ORDERS}
          value={sort}
          onChange={(value) => setSort(value ?? "")}
        />
      </div>
      <TopicBar />
      <Paged
        load={(cursor) => loadTiles({ ...filter, sort, cursor })}
        inputs={[...Object.values(filter), sort]}
        empty={
          filtered ? (
            `No market ${following ? "that you follow " : ""}matches that.`
          ) : (
            <>
              There are no markets yet. <a href="/create">Create the first</a>
            </>
          )
        }
      >
        {(markets) => <MarketTiles markets={markets} />}
      </Paged>
    </div>
  );
}
