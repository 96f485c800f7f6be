import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";

import { account } from "../account/session";
import { SignInForm } from "../account/sign-in";
import { answer, api } from "../api/client";
import { useFragment } from "../lib/use-fragment";
import { useLoad } from "../lib/use-load";
import { rulesText, type Tournament, TournamentMeta } from "../tournament/facts";
import { Await } from "../ui/await";
import { Form } from "../ui/form";
import { Notice } from "../ui/notice";
import { Page } from "../ui/page";

interface Props {
  tournament: Tournament & { admitsSignUps: boolean };
  invitation: string;
}

const hasEnded = ({ status }: Tournament): boolean => status === "ended" || status === "finished";

function Entrance(props: Props): JSX.Element | null {
  const { route } = useLocation();
  const { tournament, invitation } = props;
  const join = async (): Promise<void> => {
    await answer(api.POST("/v1/memberships", { body: { invitation } }));
    route(`/tournaments/${tournament.id}`, true);
  };
  if (account.value === undefined) return null;
  if (account.value === null && tournament.admitsSignUps) return <SignInForm fresh />;
  if (account.value === null || (hasEnded(tournament) && !tournament.me)) {
    return (
      <>
        <Notice tone="info">
          {hasEnded(tournament)
            ? "This tournament has ended, so nobody new can join. Its members can still sign in."
            : "This link is for people who already have an account here. To get one, ask an admin for an invitation."}
        </Notice>
        {account.value === null && <SignInForm fresh={false} existingOnly />}
      </>
    );
  }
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
  const invitation = useFragment();
  const loaded = useLoad(
    () => answer(api.POST("/v1/tournament-previews", { body: { invitation } })),
    [invitation, account.value?.id],
  );
  const organiser = loaded.value && !hasEnded(loaded.value) && loaded.value.organiser.name;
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
            <Entrance key={tournament.id} tournament={tournament} invitation={invitation} />
          </div>
        )}
      </Await>
    </Page>
  );
}
