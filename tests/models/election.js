// An invented election, with its polls and those before it.
import { csvFile, seededRandom, range, words } from "./support.js";

export const electionDay = Date.UTC(2030, 10, 5) / 86_400_000;
export const dateOf = (day) => new Date(day * 86_400_000).toISOString().slice(0, 10);
export const margins = { North: 0.12, South: -0.1, East: 0.03, West: -0.02, Isles: 0.3 };

/** Polls of every state but Isles, as `{state, day, pollster, size, margin}`. */
export function inventPolls({ seed = 1, count = 120, houses = [0, 0, 0], step = 0 } = {}) {
  const { uniform, normal } = seededRandom(seed);
  const states = ["North", "South", "East", "West"];
  const paths = states.map((state) => {
    let level = margins[state];
    return range(61).map(() => (level += step * normal()));
  });
  return range(count).map((i) => {
    const ago = 1 + Math.floor(60 * uniform());
    const size = 500 + 100 * (i % 7);
    const pollster = i % houses.length;
    const margin = paths[i % 4][60 - ago] + houses[pollster] + normal() / Math.sqrt(size);
    return { state: states[i % 4], day: electionDay - ago, pollster, size, margin };
  });
}

export const pollRows = (polls) => [
  ["state", "enddate", "pollster", "samplesize", "ames", "bell"],
  ...polls.map(({ state, day, pollster, size, margin }) => [
    state,
    dateOf(day),
    `Firm ${pollster}`,
    size,
    45 * (1 + margin),
    45 * (1 - margin),
  ]),
];

/** `shifts` gives each year's swing from the states' own margins. */
export const historyRows = (shifts = { 2022: -0.05, 2026: 0.02, 2030: 0 }) => [
  ["year", "state", "party", "candidate", "votes"],
  ...Object.entries(shifts).flatMap(([year, shift]) =>
    Object.entries(margins).flatMap(([state, margin]) => [
      [year, state.toUpperCase(), "Oak", `Ames ${year}`, Math.round(5e4 * (1 + margin + shift))],
      [year, state.toUpperCase(), "Elm", `Bell ${year}`, Math.round(5e4 * (1 - margin - shift))],
    ]),
  ),
];

/** The arguments that describe it to `lavex polls` or `lavex replay`. */
export const electionFlags = (polls, history) => [
  csvFile(pollRows(polls)),
  ...words(`--for ames --against bell --election ${dateOf(electionDay)}`),
  ...(history
    ? ["--history", csvFile(history), ...words("--for-party Oak --against-party Elm")]
    : []),
];
