import { Lock } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

import type { Schema } from "../api/types";
import { count, credits, fromNow, moment } from "../lib/format";

export type Tournament = Schema<"Tournament">;

const STATUSES = {
  upcoming: ["Upcoming", "market"],
  running: ["Running", "yes"],
  ended: ["Waiting for answers", ""],
  finished: ["Finished", ""],
} as const;

export function rulesText({ mode, bankroll = 0, cap = 0 }: Tournament): string {
  return mode === "points"
    ? `It is played for points, with nothing to stake. Each bet earns points if it moves the market towards the truth, and loses some if not. You can lose at most ${credits(cap)} in one market.`
    : `Each member gets ${credits(bankroll)} credits to stake. They are separate from your other credits, and stay in the tournament.`;
}

export function TournamentMeta({
  tournament,
  children,
}: {
  tournament: Tournament;
  children?: ComponentChildren;
}): JSX.Element {
  const { status, startsAt, endsAt, memberCount, marketCount } = tournament;
  const [text, tone] = STATUSES[status];
  const verb = { upcoming: "Starts", running: "Ends", ended: "Ended", finished: "Ended" }[status];
  return (
    <p class="meta">
      <span class={`badge ${tone}`}>{text}</span>
      {tournament.private && (
        <span class="with-icon">
          <Lock size={13} /> Private
        </span>
      )}
      {children}
      <span title={`${moment(startsAt)} to ${moment(endsAt)}`}>
        {verb} {fromNow(status === "upcoming" ? startsAt : endsAt)}
      </span>
      <span>{count(memberCount, "member")}</span>
      <span>{count(marketCount, "market")}</span>
    </p>
  );
}
