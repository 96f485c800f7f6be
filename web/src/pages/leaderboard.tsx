import type { JSX } from "preact";
import { useRoute } from "preact-iso/router";

import { answer, api } from "../api/client";
import { useLoad } from "../lib/use-load";
import { SKILL_MEANING } from "../scores/skill";
import { Standings } from "../scores/standings";
import { Await } from "../ui/await";
import { Card } from "../ui/card";
import { NavLink, Page } from "../ui/page";

export function LeaderboardPage(): JSX.Element {
  const by = useRoute().params.by === "skill" ? "skill" : "profit";
  const loaded = useLoad(
    () => answer(api.GET("/v1/leaderboard", { params: { query: { by, limit: 100 } } })),
    [by],
  );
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
          <Await loaded={loaded}>{(board) => <Standings board={board} />}</Await>
        </Card>
      </Page>
    </div>
  );
}
