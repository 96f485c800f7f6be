import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Schema } from "../api/types";
import { bind, type Editing, entriesOf } from "../lib/editing";
import { Card } from "../ui/card";
import { DialogButton } from "../ui/dialog-button";
import { FieldGroup } from "../ui/fields";
import { AddButton, RemoveButton } from "../ui/list-buttons";
import { Shortlist } from "../ui/shortlist";
import { BorrowButtons } from "./borrow";
import { loadDrafts } from "./existing";
import { LeftOut, PasteForm, UploadButton } from "./import";
import { isLone, type MarketDraft, shapeOf } from "./market-draft";
import { draftOfFile } from "./merge";
import type { Opening } from "./opening";
import { BLANK_QUESTION, type QuestionDraft } from "./question-draft";
import { QuestionFields } from "./question-fields";

const ROWS_AT_FIRST = 20;
/** The API's, so that a file means the same here as on the command line. */
const FILE_LOADING_DEFAULT = 0.5;

const LEADS = {
  continuous: "Three or more, or just one for an ordinary market.",
  classes: "Give each one’s odds in every scenario.",
  factors: "Each scale needs three that follow it more than any other.",
};

interface Props extends Editing<MarketDraft> {
  /** Merges questions, and perhaps a file's settings, into the draft. */
  onAdd: (added: MarketDraft) => void;
  openingOf: (index: number) => Opening | undefined;
  /** The question that the preview refuses, which must not be folded away. */
  refused?: number;
}

export function QuestionsStep({ onAdd, openingOf, refused = 0, ...editing }: Props): JSX.Element {
  const draft = editing.value;
  const { questions } = draft;
  // A question that was just added must not be folded away.
  const [typing, setTyping] = useState(false);
  const [lastFile, setLastFile] = useState<Schema<"MarketFile">>();
  const takeFile = async (file: Schema<"MarketFile">): Promise<void> => {
    const withDefault = (question: QuestionDraft): QuestionDraft =>
      question.loadings ? question : { loading: FILE_LOADING_DEFAULT, ...question };
    const read = await loadDrafts(file.market.indicators);
    onAdd(draftOfFile(file.market, read.map(withDefault)));
    setLastFile(file);
  };
  const entries = entriesOf({ ...bind(editing, "questions"), name: "indicators" });
  const shape = shapeOf(draft.latent);
  return (
    <Card
      title="2. The questions"
      lead={`Concrete things that will get an answer, and that hang on the big picture. ${LEADS[shape.kind]}`}
    >
      <div class="chips">
        <DialogButton text="Paste a list">
          {(close) => <PasteForm onRead={(file) => takeFile(file).then(close)} />}
        </DialogButton>
        <UploadButton onRead={takeFile} />
        <BorrowButtons
          present={questions}
          onPick={(picked) => onAdd(draftOfFile({ indicators: [] }, picked))}
        />
      </div>
      {lastFile && <LeftOut {...lastFile} />}
      <FieldGroup name="indicators" />
      <Shortlist
        items={entries}
        first={typing || refused >= ROWS_AT_FIRST ? Infinity : ROWS_AT_FIRST}
      >
        {(shown) => (
          <div class="divided">
            {shown.map(({ remove, ...entry }, index) => (
              <QuestionFields
                key={index}
                {...entry}
                shape={shape}
                lone={isLone(draft)}
                opening={openingOf(index)}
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
          editing.onChange({ questions: [...questions, BLANK_QUESTION] });
        }}
      />
    </Card>
  );
}
