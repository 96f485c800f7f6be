import type { Schema } from "../api/types";

interface Played {
  tournament?: Schema<"TournamentTerms">;
}

/** Whether a market, or a position in one, is for points. Nothing is staked or paid there. */
export const isForPoints = ({ tournament }: Played): boolean => tournament?.mode === "points";

export const unitOf = (played: Played): string => (isForPoints(played) ? "points" : "credits");
