import type { JSX } from "preact";

import { answer, api } from "../api/client";
import { Welcome } from "../app/welcome";
import { useQuery } from "../lib/use-query";
import { useTitle } from "../lib/use-title";
import { MarketTiles } from "../market/tile";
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
  const status = STATUSES.find(([value]) => value === statusText)?.[0];
  const sort = ORDERS.find(([value]) => value === sortText)?.[0];
  const load = (cursor?: string) =>
    answer(
      api.GET("/v1/markets", {
        params: { query: { search: search.trim() || undefined, status, sort, limit: 24, cursor } },
      }),
    );
  const filtered = search !== "" || status !== undefined;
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
      <Paged
        load={load}
        inputs={[search, status, sort]}
        empty={
          filtered ? (
            "No market matches that."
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
