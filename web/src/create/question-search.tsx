import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { KIND_NAMES } from "../forecast/answers";
import { statusText } from "../forecast/status";
import { ActionButton } from "../ui/action-button";
import { SearchField } from "../ui/fields";
import { Paged } from "../ui/paged";
import { fullName } from "../ui/person-link";
import { draftOf, type QuestionDraft } from "./question-draft";

interface Props {
  /** The ids of the questions that are there already. */
  taken: (string | undefined)[];
  onPick: (question: QuestionDraft) => void;
}

/** What tells one question from another of the same title. */
function Summary({ question }: { question: Schema<"Question"> }): JSX.Element {
  const { id, title, creator, answers, criteria } = question;
  const facts = [`By ${fullName(creator)}`, KIND_NAMES[answers.kind], statusText(question)];
  return (
    <span>
      <a class="quiet" href={`/questions/${id}`} target="_blank">
        {title}
      </a>
      <small>{facts.filter(Boolean).join(" · ")}</small>
      <small class="criteria">{criteria || "No criteria given."}</small>
    </span>
  );
}

/** Finds an open question of another market. It starts at its price there. */
export function QuestionSearch({ taken, onPick }: Props): JSX.Element {
  const [search, setSearch] = useState("");
  const load = (cursor?: string) =>
    answer(
      api.GET("/v1/questions", {
        params: { query: { search: search || undefined, status: "open", limit: 6, cursor } },
      }),
    );
  const pick = async (questionId: string): Promise<void> => {
    const question = await answer(api.GET("/v1/questions/{id}", at(questionId)));
    const { probability, range, distribution } = question.markets?.[0] ?? {};
    onPick(draftOf({ questionId, probability, range, distribution }, question));
  };
  return (
    <div class="stack">
      <SearchField label="Search questions" value={search} onChange={setSearch} />
      <Paged load={load} inputs={[search]} empty="No open question matches that.">
        {(questions) => (
          <ul class="pairs">
            {questions.map((question) => (
              <li key={question.id}>
                <Summary question={question} />
                {taken.includes(question.id) ? (
                  <span class="badge yes">Attached</span>
                ) : (
                  <ActionButton label={`Attach: ${question.title}`} act={() => pick(question.id)}>
                    Attach
                  </ActionButton>
                )}
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </div>
  );
}
