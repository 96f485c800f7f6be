import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";

import { accountId } from "../account/session";
import { answer, api } from "../api/client";
import type { Schema } from "../api/types";
import { count, signedCredits } from "../lib/format";
import { Empty } from "../ui/page";
import { Paged } from "../ui/paged";
import { PersonLink } from "../ui/person-link";
import { type Column, Table } from "../ui/table";
import { Band, Tick, Track } from "../ui/track";
import { Counted } from "./counted";
import { skillText } from "./skill";
import { Uncounted } from "./uncounted";

type Board = Schema<"Leaderboard">;

function columnsOf({ by, items }: Board, gains: string): Column<Board["items"][number]>[] {
  const text = by === "skill" ? skillText : signedCredits;
  const values = [
    0,
    ...items.flatMap(({ value, interval }) => [value, interval?.low ?? 0, interval?.high ?? 0]),
  ];
  const place = scaleLinear().domain([Math.min(...values), Math.max(...values)]);
  const skillBrier: Column<Board["items"][number]> = {
    title: "Skill-Brier",
    class: "minor number",
    cell: ({ skill }) => (skill?.skillBrier === undefined ? "–" : skillText(skill.skillBrier)),
  };
  return [
    { title: "Rank", class: "rank", cell: ({ rank }) => rank },
    {
      title: "Forecaster",
      cell: ({ account, resolved }) => (
        <>
          <PersonLink {...account} />
          <small>{count(resolved, "resolved question")}</small>
        </>
      ),
    },
    {
      title: "With luck’s range",
      class: "minor gauge",
      cell: ({ value, interval }) => (
        <Track>
          {interval && (
            <Band from={place(interval.low)} to={place(interval.high)} tone="faint market" />
          )}
          <Tick at={place(0)} tone="zero" />
          <Tick at={place(value)} tone="market" />
        </Track>
      ),
    },
    {
      title: by === "skill" ? "Skill" : gains,
      class: "number",
      cell: ({ value, interval }) => (
        <>
          <b>{text(value)}</b>
          {interval && (
            <small>
              {text(interval.low)} to {text(interval.high)}
            </small>
          )}
        </>
      ),
    },
    ...(by === "skill" ? [skillBrier] : []),
  ];
}

/** Where the reader stands, on whatever page that is, and what the board counts. */
function Preface({ board }: { board: Board }): JSX.Element {
  const { placing, rankedCount, belowMinimumCount, minResolved, counted } = board;
  return (
    <>
      {placing && (
        <p>
          You are at rank <b>{placing.rank}</b> of {rankedCount}, with{" "}
          {(board.by === "skill" ? skillText : signedCredits)(placing.value)}.
        </p>
      )}
      <p class="aside">
        {minResolved > 0 && `It takes ${count(minResolved, "resolved question")} to be ranked.`}
        {belowMinimumCount > 0 &&
          ` ${count(belowMinimumCount, "forecaster has", "forecasters have")} fewer.`}{" "}
        Where two ranges overlap much, the order may be luck.
      </p>
      <Counted sentences={counted} />
    </>
  );
}

interface Props {
  by: Board["by"];
  tournamentId?: string;
  /** What profit is called. */
  gains?: string;
  /** It is read again when these change. */
  changes?: readonly unknown[];
}

export function Standings({ by, tournamentId, gains = "Profit", changes }: Props): JSX.Element {
  const load = (cursor?: string) =>
    answer(
      api.GET("/v1/leaderboard", { params: { query: { by, tournamentId, limit: 100, cursor } } }),
    );
  return (
    <Paged load={load} inputs={[by, tournamentId, accountId.value]} changes={changes}>
      {(placings, board) => {
        // One who has lost since an earlier page was read is on a later one too.
        const latest = new Map(placings.map((one) => [one.account.id, one]));
        const items = placings.filter((one) => latest.get(one.account.id) === one);
        return (
          <>
            <Preface board={board} />
            {items.length > 0 ? (
              <Table rows={items} columns={columnsOf({ ...board, items }, gains)} />
            ) : (
              <Empty>Nobody is ranked yet.</Empty>
            )}
            <Uncounted wins={board.uncounted} />
          </>
        );
      }}
    </Paged>
  );
}
