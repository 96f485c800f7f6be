import type { JSX } from "preact";
import { useRoute } from "preact-iso/router";

import { SKILL_MEANING } from "../scores/skill";
import { Standings } from "../scores/standings";
import { Card } from "../ui/card";
import { NavLink, Page } from "../ui/page";

export function LeaderboardPage(): JSX.Element {
  const by = useRoute().params.by === "skill" ? "skill" : "profit";
  return (
    <div class="reading-width">
      <Page title="Leaderboard">
        <nav class="tabs" aria-label="Leaderboard">
          <NavLink href="/leaderboard">By profit</NavLink>
          <NavLink href="/leaderboard/skill">By skill</NavLink>
        </nav>
        <Card
          title={by === "skill" ? "Who sees furthest" : "Who has won most"}
          lead={
            by === "skill"
              ? SKILL_MEANING
              : "Bets that are still running count at what they would sell for."
          }
        >
          <Standings by={by} />
        </Card>
      </Page>
    </div>
  );
}
