import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";

import { account } from "../account/session";
import { SignInForm } from "../account/sign-in";
import { answer, api } from "../api/client";
import { useLoad } from "../lib/use-load";
import { rulesText, type Tournament, TournamentMeta } from "../tournament/facts";
import { Await } from "../ui/await";
import { Form } from "../ui/form";
import { Page } from "../ui/page";

function Entrance(props: { tournament: Tournament; invitation: string }): JSX.Element | null {
  const { route } = useLocation();
  const { tournament, invitation } = props;
  const join = async (): Promise<void> => {
    await answer(api.POST("/v1/memberships", { body: { invitation } }));
    route(`/tournaments/${tournament.id}`, true);
  };
  if (account.value === undefined) return null;
  if (account.value === null) return <SignInForm fresh />;
  return (
    <div class="sign-in">
      <Form
        action={tournament.me ? "Go to the tournament" : `Join as ${account.value.name}`}
        submit={join}
      />
    </div>
  );
}

export function JoinPage(): JSX.Element {
  const invitation = location.hash.slice(1);
  const loaded = useLoad(
    () => answer(api.POST("/v1/tournament-previews", { body: { invitation } })),
    [invitation, account.value?.id],
  );
  const organiser = loaded.value?.organiser.name;
  return (
    <Page
      narrow
      title={loaded.value?.title ?? "An invitation"}
      lead={organiser && `${organiser} invites you to this tournament.`}
    >
      <Await loaded={loaded}>
        {(tournament) => (
          <div class="card">
            <TournamentMeta tournament={tournament} />
            {tournament.description && <p class="prose">{tournament.description}</p>}
            <p class="inset aside">{rulesText(tournament)}</p>
            <Entrance tournament={tournament} invitation={invitation} />
          </div>
        )}
      </Await>
    </Page>
  );
}
