import type { JSX } from "preact";

import { accountId } from "../../account/session";
import { answer, api, at } from "../../api/client";
import type { Schema } from "../../api/types";
import { OddsFields } from "../../create/odds-fields";
import { asRequest, fitted } from "../../create/blanks";
import { fromNow } from "../../lib/format";
import { useEditing } from "../../lib/use-editing";
import { ActionButton } from "../../ui/action-button";
import { Card } from "../../ui/card";
import { DialogButton } from "../../ui/dialog-button";
import { useMarket } from "../context";
import { DepositForm } from "./deposit-form";

type Proposal = Schema<"Proposal">;

function AcceptForm({ proposal, onDone }: { proposal: Proposal; onDone: () => void }): JSX.Element {
  const { id, latent } = useMarket();
  const editing = useEditing(() => fitted(proposal.indicator, latent));
  const body = { ...asRequest(editing.value), proposalId: proposal.id };
  return (
    <DepositForm
      action="Add the question"
      terms={body}
      send={(guards) =>
        answer(api.POST("/v1/markets/{id}/indicators", { ...at(id), body: { ...body, ...guards } }))
      }
      onDone={onDone}
    >
      <p>
        <b>{proposal.title}</b>
      </p>
      {proposal.indicator.criteria && <p class="prose">{proposal.indicator.criteria}</p>}
      <OddsFields {...editing} latent={latent} />
    </DepositForm>
  );
}

export function Proposals({
  items,
  reload,
}: {
  items: Proposal[];
  reload: () => void;
}): JSX.Element {
  const { id, creator } = useMarket();
  const own = accountId.value === creator.id;
  const decline = (proposalId: string) => (): Promise<void> =>
    answer(
      api.DELETE("/v1/markets/{id}/proposals/{proposalId}", {
        params: { path: { id, proposalId } },
      }),
    ).then(reload);
  return (
    <Card title="Proposed questions">
      <ul class="pairs wrapping">
        {items.map((proposal) => (
          <li key={proposal.id}>
            <span>
              {proposal.title}
              <small>
                From {proposal.proposer.name}, {fromNow(proposal.createdAt)}
              </small>
            </span>
            <div class="chips">
              {(own || accountId.value === proposal.proposer.id) && (
                <ActionButton act={decline(proposal.id)}>
                  {own ? "Decline" : "Take back"}
                </ActionButton>
              )}
              {own && (
                <DialogButton
                  class="button small tinted"
                  text="Accept"
                  title="Accept this question"
                >
                  {() => <AcceptForm proposal={proposal} onDone={reload} />}
                </DialogButton>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
