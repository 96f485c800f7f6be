import type { JSX } from "preact";

import { account } from "../../account/session";
import { answer, api, at } from "../../api/client";
import type { Schema } from "../../api/types";
import { RuleFields } from "../../create/question-fields";
import { bindText } from "../../lib/editing";
import { useEditing } from "../../lib/use-editing";
import { ActionButton } from "../../ui/action-button";
import { ConfirmButton } from "../../ui/confirm-button";
import { DialogButton } from "../../ui/dialog-button";
import { TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { judgeText, ResolveForm } from "./resolve-form";

interface Props {
  id: string;
  question: Schema<"QuestionFacts">;
  onDone: () => void;
}

export const CLOSING_ADVICE =
  "If the answer is known, resolve instead. Until then it can still be bet on through the other questions, at the cost of whoever funds the market.";

function EditForm({ id, question: { title, criteria, closesAt }, onDone }: Props): JSX.Element {
  const editing = useEditing<Schema<"QuestionWording">>({ title, criteria, closesAt });
  const submit = async (): Promise<void> => {
    const body = {
      ...editing.value,
      closesAt: editing.value.closesAt === closesAt ? undefined : (editing.value.closesAt ?? 0),
    };
    await answer(api.PATCH("/v1/questions/{id}", { ...at(id), body }));
    onDone();
  };
  return (
    <Form action="Save" submit={submit}>
      <TextField label="Question" required {...bindText(editing, "title")} />
      <RuleFields {...editing} />
      <p class="aside">The earlier wording stays on show, and everyone who has bet is told.</p>
    </Form>
  );
}

export function mayRun(question: Schema<"QuestionFacts">): boolean {
  return Boolean(account.value?.admin) || account.value?.id === question.creatorId;
}

/** Edit, close, resolve, correct and uphold: whichever the question's status allows. */
export function QuestionControls(props: Props): JSX.Element | null {
  const { id, question, onDone } = props;
  const { status, dispute } = question;
  const post = (verb: "close" | "withdraw" | "uphold" | "finalize") => (): Promise<void> =>
    answer(api.POST(`/v1/questions/{id}/${verb}`, at(id))).then(onDone);
  const closing = (close: () => void): Props => ({
    ...props,
    onDone: () => {
      close();
      onDone();
    },
  });
  if (!mayRun(question) || status === "final") return null;
  if (question.resolvedByAdmin && !account.value?.admin) {
    return <p class="aside">An admin gave this answer, so only an admin can change it.</p>;
  }
  const mayAnswer = status !== "provisional" || !question.corrected || account.value?.admin;
  return (
    <div class="chips">
      <DialogButton text="Edit" title="Edit the question">
        {(close) => <EditForm {...closing(close)} />}
      </DialogButton>
      {status === "open" && (
        <DialogButton text="Close" title="Close the question">
          {() => (
            <Form action="Close it for good" submit={post("close")}>
              <p>Nobody will be able to bet on “{question.title}” again, in any market.</p>
              <p class="aside">{CLOSING_ADVICE}</p>
            </Form>
          )}
        </DialogButton>
      )}
      {status === "provisional" && mayAnswer && (
        <ActionButton act={post("withdraw")}>Withdraw</ActionButton>
      )}
      {dispute && (account.value?.admin || dispute.organiserMayRule) && (
        <ConfirmButton text="Uphold" action="Uphold the answer" act={post("uphold")}>
          The answer stands, and those who disputed it are told. It is final when its grace period
          ends, or at once if that is over. {judgeText(question)}
        </ConfirmButton>
      )}
      {status === "provisional" && account.value?.admin && (
        <ActionButton act={post("finalize")}>Make final</ActionButton>
      )}
      {mayAnswer ? (
        <DialogButton
          class="button small tinted"
          text={status === "provisional" ? "Correct" : "Resolve"}
          title="How did it turn out?"
        >
          {(close) => <ResolveForm {...closing(close)} />}
        </DialogButton>
      ) : (
        <p class="aside">It has been corrected once, so only an admin can change it again.</p>
      )}
    </div>
  );
}
