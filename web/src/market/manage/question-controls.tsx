import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { account, server } from "../../account/session";
import { answer, api, at } from "../../api/client";
import type { Answers, Outcome, Schema } from "../../api/types";
import { RuleFields } from "../../create/question-fields";
import { outcomeText } from "../../forecast/answers";
import { ValueField } from "../../forecast/value-field";
import { bindText } from "../../lib/editing";
import { fromNow } from "../../lib/format";
import { useEditing } from "../../lib/use-editing";
import { ActionButton } from "../../ui/action-button";
import { Choice } from "../../ui/choice";
import { DialogButton } from "../../ui/dialog-button";
import { SelectField, TextField } from "../../ui/fields";
import { Form } from "../../ui/form";

interface Props {
  id: string;
  question: Schema<"QuestionFacts">;
  onDone: () => void;
}

const VERDICTS = [
  ["YES", "Yes"],
  ["NO", "No"],
  ["NA", "Cancel it (N/A)"],
] as const;

function graceText(): string {
  const graceMs = (server.value?.graceSeconds ?? 0) * 1000;
  return graceMs > 0
    ? `It becomes final ${fromNow(Date.now() + graceMs + 500)}. Until then you can correct it.`
    : "It is final at once.";
}

interface ValueAnswerProps {
  answers: Answers;
  outcome: Outcome | undefined;
  onChange: (outcome: Outcome | undefined) => void;
}

/** A number, date or level, or one of the answers that need no value. */
function ValueAnswer({ answers, outcome, onChange }: ValueAnswerProps): JSX.Element {
  const tails = answers.kind === "ordered" ? [] : ["BELOW", "ABOVE"];
  const word = typeof outcome === "string" ? outcome : undefined;
  return (
    <>
      <SelectField<string | undefined>
        label="What happened"
        options={[
          [undefined, "The answer is known"],
          ...tails.map((tail) => [tail, outcomeText(answers, tail)] as const),
          ["NA", "Cancel it (N/A)"],
        ]}
        value={word}
        onChange={onChange}
      />
      {word === undefined && (
        <ValueField
          label="The answer"
          answers={answers}
          value={typeof outcome === "number" ? outcome : undefined}
          onChange={onChange}
        />
      )}
    </>
  );
}

function ResolveForm({ id, question: { title, answers }, onDone }: Props): JSX.Element {
  const [outcome, setOutcome] = useState<Outcome>();
  const submit = async (): Promise<void> => {
    await answer(
      api.POST("/v1/questions/{id}/resolve", { ...at(id), body: { outcome: outcome ?? "" } }),
    );
    onDone();
  };
  return (
    <Form action="Confirm the answer" submit={submit} disabled={outcome === undefined}>
      <p>{title}</p>
      {answers.kind === "yesNo" ? (
        <Choice label="The answer" options={VERDICTS} value={outcome} onChange={setOutcome} />
      ) : (
        <ValueAnswer answers={answers} outcome={outcome} onChange={setOutcome} />
      )}
      <p class="aside">This holds in every market that has the question. {graceText()}</p>
    </Form>
  );
}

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

/** Edit, close, resolve and correct: whichever the question's status allows. */
export function QuestionControls(props: Props): JSX.Element | null {
  const { id, question, onDone } = props;
  const { status } = question;
  const post = (verb: "close" | "withdraw" | "finalize") => (): Promise<void> =>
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
            </Form>
          )}
        </DialogButton>
      )}
      {status === "provisional" && <ActionButton act={post("withdraw")}>Withdraw</ActionButton>}
      {status === "provisional" && account.value?.admin && (
        <ActionButton act={post("finalize")}>Make final</ActionButton>
      )}
      <DialogButton
        class="button small tinted"
        text={status === "provisional" ? "Correct" : "Resolve"}
        title="How did it turn out?"
      >
        {(close) => <ResolveForm {...closing(close)} />}
      </DialogButton>
    </div>
  );
}
