import { scaleTime } from "d3-scale";

import { answer, api } from "../../api/client";
import type { Market, Schema } from "../../api/types";
import type { Axis } from "../../charts/plot";
import { type Loaded, useLoad } from "../../lib/use-load";
import { useRevision } from "../context";

export type History = Schema<"HistoryPoint">[];

const POINTS = 120;
const DAY_MS = 86_400_000;

export function useHistory(market: Market, detail: "latent" | "prices"): Loaded<History> {
  const params = { path: { id: market.id }, query: { detail, spread: true, limit: POINTS } };
  return useLoad(
    async () => (await answer(api.GET("/v1/markets/{id}/history", { params }))).items,
    [useRevision()],
  );
}

export interface Timeline<T = History[number]> {
  axis: Axis;
  /** The history with each point's place on the axis, and the last one held until the end. */
  points: { x: number; point: T }[];
  placeOf: (time: number) => number;
}

/**
 * By the calendar once a market is days old. Until then change by change, since a burst of bets
 * would otherwise be one spike.
 */
export function timelineOf<T extends { at: number }>(history: T[]): Timeline<T> {
  const [start, last] = [history[0]?.at ?? 0, history.at(-1)?.at ?? 0];
  const byCalendar = last - start > 2 * DAY_MS;
  const end = byCalendar ? last + (last - start) / 30 : history.length;
  const points = history.map((point, index) => ({ x: byCalendar ? point.at : index, point }));
  points.push(...points.slice(-1).map(({ point }) => ({ x: end, point })));
  if (byCalendar) {
    const scale = scaleTime().domain([start, end]);
    const format = (time: number): string => scale.tickFormat()(new Date(time));
    return {
      points,
      placeOf: (time) => time,
      axis: { domain: [start, end], format, ticks: (count) => scale.ticks(count).map(Number) },
    };
  }
  const clock = new Intl.DateTimeFormat("en-GB", {
    timeStyle: last - start < 600_000 ? "medium" : "short",
  });
  const format = (index: number): string => clock.format(history[index]?.at);
  const ticks = (count: number): number[] =>
    [...history.keys()]
      .slice(1)
      .filter((index) => (index - 1) % Math.ceil(history.length / count) === 0)
      .filter((index, order, all) => order === 0 || format(index) !== format(all[order - 1] ?? 0));
  const placeOf = (time: number): number => points.find(({ point }) => point.at >= time)?.x ?? end;
  return { points, placeOf, axis: { domain: [0, end], format, ticks } };
}
