import type { JSX } from "preact";

import { DialogButton } from "../ui/dialog-button";
import { ManifoldForm } from "./manifold";
import { draftOf, type QuestionDraft } from "./question-draft";
import { QuestionSearch } from "./question-search";

interface Props {
  /** The questions that are there already. */
  present: { questionId?: string }[];
  /** Takes one question at a time. */
  single?: boolean;
  onPick: (questions: QuestionDraft[]) => void;
}

/** The ways to take a question that exists already: from another market, or from Manifold. */
export function BorrowButtons({ present, single, onPick }: Props): JSX.Element {
  return (
    <>
      <DialogButton text={single ? "Find an existing one" : "Find existing questions"}>
        {(close) => (
          <QuestionSearch
            taken={present.map(({ questionId }) => questionId)}
            onPick={(question) => {
              onPick([question]);
              if (single) close();
            }}
          />
        )}
      </DialogButton>
      <DialogButton text="From Manifold" title="A question from Manifold">
        {(close) => (
          <ManifoldForm
            single={single}
            onPick={(questions) => {
              onPick(questions.map((question) => draftOf(question)));
              close();
            }}
          />
        )}
      </DialogButton>
    </>
  );
}
