import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api, at } from "../api/client";
import type { NewIndicator } from "../api/types";
import { ActionButton } from "../ui/action-button";
import { SearchField } from "../ui/fields";
import { Paged } from "../ui/paged";

interface Props {
  /** The ids of the questions that are there already. */
  taken: (string | undefined)[];
  onPick: (question: NewIndicator) => void;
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
    const {
      title,
      answers,
      markets = [],
    } = await answer(api.GET("/v1/questions/{id}", at(questionId)));
    onPick({
      questionId,
      title,
      answers,
      probability: markets[0]?.probability,
      range: markets[0]?.range,
    });
  };
  return (
    <div class="stack">
      <SearchField label="Search questions" value={search} onChange={setSearch} />
      <Paged load={load} inputs={[search]} empty="No open question matches that.">
        {(questions) => (
          <ul class="pairs">
            {questions.map(({ id, title }) => (
              <li key={id}>
                <span>{title}</span>
                {taken.includes(id) ? (
                  <span class="badge yes">Attached</span>
                ) : (
                  <ActionButton label={`Attach: ${title}`} act={() => pick(id)}>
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
