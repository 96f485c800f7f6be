import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { NewMarket, Schema } from "../api/types";
import { type Editing, entriesOf } from "../lib/editing";
import { count } from "../lib/format";
import { Card } from "../ui/card";
import { DialogButton } from "../ui/dialog-button";
import { AddButton, RemoveButton } from "../ui/list-buttons";
import { Shortlist } from "../ui/shortlist";
import { toast } from "../ui/toasts";
import { fitted } from "./blanks";
import { BorrowButtons } from "./borrow";
import { LeftOut, PasteForm, UploadButton } from "./import";
import { withFile, withFileDefaults } from "./plan";
import { QuestionFields } from "./question-fields";

export function QuestionsStep({ value: plan, onChange }: Editing<NewMarket>): JSX.Element {
  const { indicators, latent = {} } = plan;
  // A question that was just added must not be folded away.
  const [typing, setTyping] = useState(false);
  const take = (file: NewMarket): void => {
    onChange(withFile(plan, file));
    toast(`Added ${count(file.indicators.length, "question")}.`);
  };
  const [lastFile, setLastFile] = useState<Schema<"MarketFile">>();
  const takeFile = (file: Schema<"MarketFile">): void => {
    take(withFileDefaults(file.market));
    setLastFile(file);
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
                takeFile(file);
                close();
              }}
            />
          )}
        </DialogButton>
        <UploadButton onRead={takeFile} />
        <BorrowButtons
          present={indicators}
          onPick={(questions) => take({ indicators: questions })}
        />
      </div>
      {lastFile && <LeftOut {...lastFile} />}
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
