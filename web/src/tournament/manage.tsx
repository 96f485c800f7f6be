import type { JSX } from "preact";

import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { fromNow } from "../lib/format";
import { useEditing } from "../lib/use-editing";
import { Card } from "../ui/card";
import { ConfirmButton } from "../ui/confirm-button";
import { CopyLink } from "../ui/copy-link";
import { Form } from "../ui/form";
import { Paged } from "../ui/paged";
import { PersonLink } from "../ui/person-link";
import { toast } from "../ui/toasts";
import type { Tournament } from "./facts";
import { TournamentFields } from "./wording-fields";

export interface TabProps {
  tournament: Tournament;
  reload: () => void;
}

export const isOver = ({ status }: Tournament): boolean =>
  status === "ended" || status === "finished";

export function InvitationCard({ tournament, reload }: TabProps): JSX.Element | null {
  const { id, invitation } = tournament;
  const replace = (): Promise<void> =>
    answer(api.POST("/v1/tournaments/{id}/invitation", at(id))).then(reload);
  if (!invitation || isOver(tournament)) return null;
  return (
    <Card
      title="Invite people"
      lead="Anyone who has this link can join."
      tools={
        <ConfirmButton text="Replace" action="Replace the link" act={replace}>
          The old link will stop working. Members stay.
        </ConfirmButton>
      }
    >
      <CopyLink path="/join" secret={invitation} />
    </Card>
  );
}

export function MembersTab({ tournament, reload }: TabProps): JSX.Element {
  const { id, organiser, memberCount, invitation } = tournament;
  const load = (cursor?: string) =>
    answer(
      api.GET("/v1/tournaments/{id}/members", { params: { path: { id }, query: { cursor } } }),
    );
  const remove = (accountId: string) => (): Promise<void> =>
    answer(
      api.DELETE("/v1/tournaments/{id}/members/{accountId}", {
        params: { path: { id, accountId } },
      }),
    ).then(reload);
  return (
    <>
      <InvitationCard tournament={tournament} reload={reload} />
      <Card title="Members">
        <Paged load={load} inputs={[id]} changes={[memberCount]} empty="Nobody has joined.">
          {(members) => (
            <ul class="pairs">
              {members.map(({ account, joinedAt }) => (
                <li key={account.id}>
                  <span>
                    <PersonLink {...account} />
                    <small>Joined {fromNow(joinedAt)}</small>
                  </span>
                  {account.id === organiser.id && <span class="badge">Organiser</span>}
                  {account.id !== organiser.id && invitation && !isOver(tournament) && (
                    <ConfirmButton
                      text="Remove"
                      action="Remove this member"
                      act={remove(account.id)}
                    >
                      {account.name} will leave the standings, and cannot join again. Their bets
                      stand.
                    </ConfirmButton>
                  )}
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </Card>
    </>
  );
}

export function SettingsTab({ tournament, reload }: TabProps): JSX.Element {
  const { id, title, description, status, startsAt, endsAt } = tournament;
  const wording = useEditing<Schema<"TournamentWording">>({ title, description, startsAt, endsAt });
  const save = async (): Promise<void> => {
    const { startsAt: start = Date.now(), endsAt: end, ...text } = wording.value;
    const body = {
      ...text,
      startsAt: status === "upcoming" ? start : undefined,
      endsAt: isOver(tournament) ? undefined : end,
    };
    await answer(api.PATCH("/v1/tournaments/{id}", { ...at(id), body }));
    reload();
    toast("Saved.");
  };
  const end = (): Promise<void> =>
    answer(api.POST("/v1/tournaments/{id}/end", at(id))).then(reload);
  return (
    <>
      <Card title="Wording and dates">
        <Form action="Save" submit={save}>
          <TournamentFields {...wording} status={status} />
        </Form>
      </Card>
      {!isOver(tournament) && (
        <Card
          title="End it early"
          lead="Its markets close. The standings are final once their questions are resolved."
          tools={
            <ConfirmButton text="End now" action="End the tournament" act={end}>
              Nobody will be able to bet in it or join it again.
            </ConfirmButton>
          }
        />
      )}
    </>
  );
}
