import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { account } from "../account/session";
import { answer, api, at } from "../api/client";
import { OutcomeBadge } from "../forecast/estimate-bar";
import { statusText } from "../forecast/status";
import { useMarketContext } from "../market/context";
import { QuestionControls } from "../market/manage/question-controls";
import { Card } from "../ui/card";
import { ConfirmButton } from "../ui/confirm-button";
import { Paged } from "../ui/paged";

export function ResolutionsCard(): JSX.Element {
  const [changes, setChanges] = useState(0);
  const load = (cursor?: string) =>
    answer(api.GET("/v1/questions", { params: { query: { status: "provisional", cursor } } }));
  return (
    <Card
      title="Provisional answers"
      lead="Correct one that is wrong, or make it final so that it pays now."
    >
      <Paged
        load={load}
        inputs={[]}
        changes={[changes]}
        empty="No answer is waiting to become final."
      >
        {(questions) => (
          <ul class="pairs wrapping">
            {questions.map((question) => (
              <li key={question.id}>
                <span>
                  <a class="quiet" href={`/questions/${question.id}`}>
                    {question.title}
                  </a>{" "}
                  <OutcomeBadge answers={question.answers} outcome={question.outcome ?? "NA"} />
                  <small>{statusText(question)}</small>
                </span>
                <QuestionControls
                  id={question.id}
                  question={question}
                  onDone={() => setChanges(changes + 1)}
                />
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

/** On a market's page, for admins. */
export function CancelCard(): JSX.Element | null {
  const { live } = useMarketContext();
  const { id, status, cancelled } = live.market.value;
  const cancel = (): Promise<void> =>
    answer(api.POST("/v1/markets/{id}/cancel", at(id))).then(live.reload);
  if (!account.value?.admin || cancelled || status === "settled") return null;
  return (
    <Card
      title="Cancel the market"
      lead="Only admins can do this, and it is logged."
      tools={
        <ConfirmButton text="Cancel it" action="Cancel this market for good" act={cancel}>
          If no answer is final and nobody has taken out more than they put in, everyone gets their
          credits back. Otherwise final answers stand, and every other question is N/A here, which
          pays it at last week’s average price. The questions stay as they are in other markets.
        </ConfirmButton>
      }
    />
  );
}
