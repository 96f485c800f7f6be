import { eventually } from "./harness.js";

export const DAY_MS = 86_400_000;

/** Organises a tournament with these members, and adds its `path`. */
export async function organise(organiser, terms = {}, members = []) {
  const body = { title: "Office cup", endsAt: Date.now() + DAY_MS, ...terms };
  const tournament = await organiser.post("/v1/tournaments", body);
  const { invitation } = tournament;
  for (const member of members) await member.post("/v1/memberships", { invitation });
  return { ...tournament, path: `/v1/tournaments/${tournament.id}` };
}

/** Ends a tournament whose questions are resolved, and waits for its final standings. */
export async function finish(organiser, { id, path }) {
  await organiser.post(`${path}/end`);
  await eventually(async () => (await organiser.get(path)).status === "finished");
  return (await organiser.get(`/v1/leaderboard?tournamentId=${id}`)).items;
}
