import type { JSX } from "preact";

import { accountId } from "../../account/session";
import { answer, api } from "../../api/client";
import type { Schema } from "../../api/types";
import { loadDrafts } from "../../create/existing";
import type { QuestionDraft } from "../../create/question-draft";
import { fromNow } from "../../lib/format";
import { useEditing } from "../../lib/use-editing";
import { useLoad } from "../../lib/use-load";
import { ActionButton } from "../../ui/action-button";
import { Await } from "../../ui/await";
import { Card } from "../../ui/card";
import { DialogButton } from "../../ui/dialog-button";
import { fullName } from "../../ui/person-link";
import { useMarket } from "../context";
import { AddQuestionForm } from "./new-question";

type Proposal = Schema<"Proposal">;

interface AcceptProps {
  proposal: Proposal;
  onDone: () => void;
}

function AcceptForm({
  proposal,
  draft,
  onDone,
}: AcceptProps & { draft: QuestionDraft }): JSX.Element {
  const editing = useEditing(draft);
  return (
    <>
      {proposal.note && (
        <p class="inset prose">
          <b>{fullName(proposal.proposer)}:</b> {proposal.note}
        </p>
      )}
      <AddQuestionForm
        {...editing}
        unfolded
        label="Question"
        proposalId={proposal.id}
        onDone={onDone}
      />
    </>
  );
}

/** All that the proposer set, which the creator may change before adding it. */
function AcceptDialog(props: AcceptProps): JSX.Element {
  const loaded = useLoad(() => loadDrafts([props.proposal.indicator]), []);
  return (
    <Await loaded={loaded}>{([draft]) => draft && <AcceptForm {...props} draft={draft} />}</Await>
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
                From {fullName(proposal.proposer)}, {fromNow(proposal.createdAt)}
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
                  {() => <AcceptDialog proposal={proposal} onDone={reload} />}
                </DialogButton>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
