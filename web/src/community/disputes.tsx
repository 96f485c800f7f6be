import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { accountId, server } from "../account/session";
import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { outcomeText } from "../forecast/answers";
import { fromNow } from "../lib/format";
import { DialogButton } from "../ui/dialog-button";
import { TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { Paged } from "../ui/paged";
import { PersonLink } from "../ui/person-link";

type Question = Schema<"QuestionFacts">;

interface Props {
  id: string;
  question: Question;
  onDone: () => void;
}

export const HIDDEN_REASON = "The reason is hidden while its author is suspended.";

function DisputeForm({ id, question, onDone }: Props): JSX.Element {
  const { title, answers, outcome = "NA", finalAt = 0, dispute } = question;
  const [reason, setReason] = useState("");
  const heldUntil = finalAt + (dispute ? 0 : (server.value?.disputeHoldSeconds ?? 0) * 1000);
  const submit = (): Promise<void> =>
    answer(api.POST("/v1/questions/{id}/disputes", { ...at(id), body: { reason } })).then(onDone);
  return (
    <Form action="Send the dispute" submit={submit} disabled={reason.trim() === ""}>
      <p>
        “{title}” was resolved: <b>{outcomeText(answers, outcome)}</b>.
      </p>
      <TextField
        label="Why is that wrong?"
        name="reason"
        rows={4}
        hint="Whoever sees the question sees this, with your name. You can dispute an answer once."
        value={reason}
        onChange={setReason}
      />
      <p class="aside">
        Its resolver and the admins are told, and its payouts wait for a ruling. If none comes, the
        answer is final {fromNow(heldUntil)}.
      </p>
    </Form>
  );
}

function DisputeList(props: { disputes: Schema<"Dispute">[]; question: Question }): JSX.Element {
  return (
    <ul class="pairs">
      {props.disputes.map(({ id, account, outcome, reason, at }) => (
        <li key={id}>
          <div>
            <PersonLink {...account} /> disputed {outcomeText(props.question.answers, outcome)}
            <p class="prose">{reason ?? HIDDEN_REASON}</p>
            <small>{fromNow(at)}</small>
          </div>
        </li>
      ))}
    </ul>
  );
}

function stateText({ status, dispute }: Question, disputes: number): string {
  if (dispute) {
    const judge = dispute.organiserMayRule ? "the organiser or an admin" : "an admin";
    return `The answer is disputed. Its payouts wait for ${judge} to rule.`;
  }
  if (status === "provisional")
    return "Until the answer is final, anyone with a bet that depends on it can dispute it once.";
  return disputes === 0 ? "Nobody has disputed it." : "No dispute awaits a ruling.";
}

/** What has been said against a question's answers, and the way to say more. */
export function Disputes({ id, question, onDone }: Props): JSX.Element {
  const { status, resolvedAt, dispute } = question;
  const load = (cursor?: string) =>
    answer(api.GET("/v1/questions/{id}/disputes", { params: { path: { id }, query: { cursor } } }));
  return (
    <Paged
      load={load}
      inputs={[id]}
      changes={[accountId.value, status, resolvedAt, dispute?.count]}
    >
      {(disputes, { mayDispute }) => (
        <>
          <p class="aside">{stateText(question, disputes.length)}</p>
          {mayDispute && (
            <DialogButton class="button small start" text="Dispute this answer">
              {(close) => (
                <DisputeForm
                  {...{ id, question }}
                  onDone={() => {
                    close();
                    onDone();
                  }}
                />
              )}
            </DialogButton>
          )}
          <DisputeList {...{ disputes, question }} />
        </>
      )}
    </Paged>
  );
}
