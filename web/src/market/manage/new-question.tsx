import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { requireAccount } from "../../account/session";
import { answer, api, at } from "../../api/client";
import type { NewIndicator } from "../../api/types";
import { asRequest, fitted } from "../../create/blanks";
import { BorrowButtons } from "../../create/borrow";
import { QuestionFields } from "../../create/question-fields";
import { Card } from "../../ui/card";
import { Form } from "../../ui/form";
import { toast } from "../../ui/toasts";
import { useMarket } from "../context";
import { DepositForm } from "./deposit-form";

/** The creator adds a question. Anyone else proposes it. */
export function NewQuestion({
  own,
  onProposed,
}: {
  own: boolean;
  onProposed: () => void;
}): JSX.Element {
  const { id, latent, indicators } = useMarket();
  const [typed, setTyped] = useState<NewIndicator>(() => fitted({}, latent));
  // Someone may add a scenario while this is being typed.
  const question = latent.kind === "classes" ? fitted(typed, latent) : typed;
  const body = asRequest(question);
  const done = (message: string): void => {
    setTyped(fitted({}, latent));
    toast(message);
  };
  const propose = async (): Promise<void> => {
    if (!requireAccount()) return;
    await answer(api.POST("/v1/markets/{id}/proposals", { ...at(id), body }));
    done("Proposed. The market’s creator will decide.");
    onProposed();
  };
  const fields = (
    <QuestionFields
      label="New question"
      latent={latent}
      value={question}
      onChange={(change) => setTyped({ ...question, ...change })}
    />
  );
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
            onPick={([found = {}]) => setTyped(fitted(found, latent))}
          />
        </div>
      }
    >
      {own ? (
        <DepositForm
          action="Add the question"
          terms={question.title ? { ...body, title: "", criteria: "" } : undefined}
          send={(guards) =>
            answer(
              api.POST("/v1/markets/{id}/indicators", { ...at(id), body: { ...body, ...guards } }),
            )
          }
          onDone={() => done("The question is in.")}
        >
          {fields}
        </DepositForm>
      ) : (
        <Form action="Propose it" submit={propose}>
          {fields}
        </Form>
      )}
    </Card>
  );
}
