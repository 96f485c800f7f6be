import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { requireAccount } from "../../account/session";
import { answer, api, at } from "../../api/client";
import type { NewIndicator } from "../../api/types";
import { asRequest, fitted } from "../../create/blanks";
import { ManifoldForm } from "../../create/manifold";
import { QuestionFields } from "../../create/question-fields";
import { QuestionSearch } from "../../create/question-search";
import { Card } from "../../ui/card";
import { DialogButton } from "../../ui/dialog-button";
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
          <DialogButton text="Find an existing one">
            {(close) => (
              <QuestionSearch
                taken={indicators.map(({ questionId }) => questionId)}
                onPick={(found) => {
                  setTyped(fitted(found, latent));
                  close();
                }}
              />
            )}
          </DialogButton>
          <DialogButton text="From Manifold" title="A question from Manifold">
            {(close) => (
              <ManifoldForm
                single
                onPick={([found = {}]) => {
                  setTyped(fitted(found, latent));
                  close();
                }}
              />
            )}
          </DialogButton>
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
