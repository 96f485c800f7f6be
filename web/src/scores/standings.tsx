import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";

import type { Schema } from "../api/types";
import { count, signedCredits } from "../lib/format";
import { Empty } from "../ui/page";
import { PersonLink } from "../ui/person-link";
import { type Column, Table } from "../ui/table";
import { Band, Tick, Track } from "../ui/track";
import { Counted } from "./counted";
import { skillText } from "./skill";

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

export function Standings({
  board,
  gains = "Profit",
}: {
  board: Board;
  gains?: string;
}): JSX.Element {
  const { items, belowMinimumCount, minResolved, counted } = board;
  return (
    <>
      {items.length > 0 ? (
        <Table rows={items} columns={columnsOf(board, gains)} />
      ) : (
        <Empty>Nobody is ranked yet.</Empty>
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
