import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { requireAccount } from "../../account/session";
import { answer, api, at } from "../../api/client";
import { BorrowButtons } from "../../create/borrow";
import {
  BLANK_QUESTION,
  indicatorOf,
  oddsOf,
  type QuestionDraft,
} from "../../create/question-draft";
import { QuestionFields } from "../../create/question-fields";
import { usePreview } from "../../create/use-preview";
import type { Editing } from "../../lib/editing";
import { Card } from "../../ui/card";
import { TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { toast } from "../../ui/toasts";
import { useMarket } from "../context";
import { DepositForm } from "./deposit-form";

interface FieldsProps extends Editing<QuestionDraft> {
  label: string;
  unfolded?: boolean;
}

/** A question for this market. Its opening is previewed as that of a market of its own. */
function JoiningFields(props: FieldsProps): JSX.Element {
  const { latent } = useMarket();
  const question = props.value;
  const classes = latent.classes?.map(({ weight }, index) => ({ name: String(index), weight }));
  const alone = { kind: classes ? "classes" : "continuous", classes } as const;
  const indicators = [oddsOf(indicatorOf({ ...question, loading: 0 }, alone))];
  const body = { latent: alone, liquidity: 1, indicators };
  const { openingOf } = usePreview(question.answers.kind === "yesNo" ? undefined : body, [
    question,
  ]);
  return <QuestionFields {...props} shape={latent} opening={openingOf(0)} />;
}

/** The creator's form for a question of their own, or for a proposal. */
export function AddQuestionForm({
  proposalId,
  onDone,
  ...fields
}: FieldsProps & { proposalId?: string; onDone: () => void }): JSX.Element {
  const { id, latent } = useMarket();
  const indicator = indicatorOf(fields.value, latent);
  // The deposit does not depend on the wording, so typing it asks for no new quote.
  const odds = { ...oddsOf(indicator), title: indicator.title && "?" };
  return (
    <DepositForm
      action="Add the question"
      terms={fields.value.title ? odds : undefined}
      send={(guards) => {
        const body = { ...(guards.dryRun ? odds : indicator), proposalId, ...guards };
        return answer(api.POST("/v1/markets/{id}/indicators", { ...at(id), body }));
      }}
      onDone={onDone}
    >
      <JoiningFields {...fields} />
    </DepositForm>
  );
}

/** The creator adds a question. Anyone else proposes it. */
export function NewQuestion({
  own,
  onProposed,
}: {
  own: boolean;
  onProposed: () => void;
}): JSX.Element {
  const { id, latent, indicators } = useMarket();
  const [question, setQuestion] = useState(BLANK_QUESTION);
  const [note, setNote] = useState("");
  const done = (message: string): void => {
    setQuestion(BLANK_QUESTION);
    setNote("");
    toast(message);
  };
  const propose = async (): Promise<void> => {
    if (!requireAccount()) return;
    const body = { ...indicatorOf(question, latent), note };
    await answer(api.POST("/v1/markets/{id}/proposals", { ...at(id), body }));
    done("Proposed. The market’s creator will decide.");
    onProposed();
  };
  const fields: FieldsProps = {
    label: "New question",
    value: question,
    onChange: (change) => setQuestion({ ...question, ...change }),
  };
  return (
    <Card
      title={own ? "Add a question" : "Propose a question"}
      lead={
        own ? "Earlier bets are not paid on it." : "The market’s creator decides whether it joins."
      }
      tools={
        <div class="chips">
          <BorrowButtons
            single
            present={indicators}
            onPick={([found = BLANK_QUESTION]) => setQuestion(found)}
          />
          {question !== BLANK_QUESTION && (
            <button type="button" class="button small" onClick={() => setQuestion(BLANK_QUESTION)}>
              Start over
            </button>
          )}
        </div>
      }
    >
      {own ? (
        <AddQuestionForm {...fields} onDone={() => done("The question is in.")} />
      ) : (
        <Form action="Propose it" submit={propose}>
          <JoiningFields {...fields} />
          <TextField
            label="A note for the creator"
            name="note"
            rows={2}
            value={note}
            onChange={setNote}
          />
        </Form>
      )}
    </Card>
  );
}
