import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { NewMarket } from "../api/types";
import { type Editing, entriesOf } from "../lib/editing";
import { count } from "../lib/format";
import { Card } from "../ui/card";
import { DialogButton } from "../ui/dialog-button";
import { AddButton, RemoveButton } from "../ui/list-buttons";
import { Shortlist } from "../ui/shortlist";
import { toast } from "../ui/toasts";
import { fitted } from "./blanks";
import { PasteForm, UploadButton } from "./import";
import { ManifoldForm } from "./manifold";
import { QuestionFields } from "./question-fields";
import { QuestionSearch } from "./question-search";

export function QuestionsStep({ value: plan, onChange }: Editing<NewMarket>): JSX.Element {
  const { indicators, latent = {} } = plan;
  // A question that was just added must not be folded away.
  const [typing, setTyping] = useState(false);
  // What a file says about the market fills in whatever has not been typed.
  const take = ({ indicators: added, ...file }: NewMarket): void => {
    const joined = { ...latent, ...file.latent };
    const kept = indicators.filter(({ title }) => title?.trim());
    onChange({
      title: plan.title?.trim() ? plan.title : file.title,
      description: plan.description?.trim() ? plan.description : file.description,
      regions: plan.regions ?? file.regions,
      total: plan.total ?? file.total,
      latent: joined,
      indicators: [...kept, ...added].map((question) => fitted(question, joined)),
    });
    toast(`Added ${count(added.length, "question")}.`);
  };
  const entries = entriesOf(indicators, (changed) => {
    onChange({ indicators: changed });
  });
  return (
    <Card
      title="2. The questions"
      lead="Concrete things that will get an answer, and that hang on the big picture. Three or more, or just one for an ordinary market."
    >
      <div class="chips">
        <DialogButton text="Paste a list">
          {(close) => (
            <PasteForm
              onRead={(file) => {
                take(file);
                close();
              }}
            />
          )}
        </DialogButton>
        <UploadButton onRead={take} />
        <DialogButton text="Find existing questions">
          {() => (
            <QuestionSearch
              taken={indicators.map(({ questionId }) => questionId)}
              onPick={(question) => take({ indicators: [question] })}
            />
          )}
        </DialogButton>
        <DialogButton text="From Manifold" title="A question from Manifold">
          {(close) => (
            <ManifoldForm
              onPick={(questions) => {
                take({ indicators: questions });
                close();
              }}
            />
          )}
        </DialogButton>
      </div>
      <Shortlist items={entries} first={typing ? Infinity : 20}>
        {(shown) => (
          <div class="divided">
            {shown.map(({ remove, ...entry }, index) => (
              <QuestionFields
                key={index}
                {...entry}
                latent={latent}
                label={`Question ${String(index + 1)}`}
                tools={
                  <RemoveButton label={`Remove question ${String(index + 1)}`} onClick={remove} />
                }
              />
            ))}
          </div>
        )}
      </Shortlist>
      <AddButton
        text="Add a question"
        onClick={() => {
          setTyping(true);
          onChange({ indicators: [...indicators, fitted({}, latent)] });
        }}
      />
    </Card>
  );
}
