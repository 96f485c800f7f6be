import type { JSX } from "preact";

import { accountId } from "../account/session";
import { answer, api } from "../api/client";
import { rulesText, type Tournament, TournamentMeta } from "../tournament/facts";
import { Page } from "../ui/page";
import { Paged } from "../ui/paged";

function TournamentTile({ tournament }: { tournament: Tournament }): JSX.Element {
  return (
    <li class="card tile">
      <h2>
        <a href={`/tournaments/${tournament.id}`}>{tournament.title}</a>
      </h2>
      <p class="aside excerpt grow">{tournament.description || rulesText(tournament)}</p>
      <TournamentMeta tournament={tournament} />
    </li>
  );
}

export function TournamentsPage(): JSX.Element {
  return (
    <Page
      title="Tournaments"
      lead="A set of markets, an invitation link and a leaderboard of its own: for a team, a class or a club."
    >
      <a class="button primary start" href="/organise">
        Organise a tournament
      </a>
      <Paged
        load={(cursor) => answer(api.GET("/v1/tournaments", { params: { query: { cursor } } }))}
        inputs={[accountId.value]}
        empty="None yet. Private ones show here once you have joined them."
      >
        {(tournaments) => (
          <ul class="tiles">
            {tournaments.map((tournament) => (
              <TournamentTile key={tournament.id} tournament={tournament} />
            ))}
          </ul>
        )}
      </Paged>
    </Page>
  );
}
