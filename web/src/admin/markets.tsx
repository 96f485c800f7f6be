import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { account } from "../account/session";
import { answer, api, at } from "../api/client";
import { Disputes } from "../community/disputes";
import { OutcomeBadge } from "../forecast/estimate-bar";
import { statusText } from "../forecast/status";
import { useMarketContext } from "../market/context";
import { QuestionControls } from "../market/manage/question-controls";
import { ActionButton } from "../ui/action-button";
import { Card } from "../ui/card";
import { ConfirmButton } from "../ui/confirm-button";
import { Paged } from "../ui/paged";
import { fullName } from "../ui/person-link";

/** The provisional answers, or only the disputed ones with what was said against them. */
function Answers({ disputed, empty }: { disputed?: boolean; empty: string }): JSX.Element {
  const [changes, setChanges] = useState(0);
  const onDone = (): void => setChanges(changes + 1);
  const load = (cursor?: string) =>
    answer(
      api.GET("/v1/questions", { params: { query: { status: "provisional", disputed, cursor } } }),
    );
  return (
    <Paged load={load} inputs={[]} changes={[changes]} empty={empty}>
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
              <QuestionControls id={question.id} {...{ question, onDone }} />
              {disputed && (
                <div class="inset stack objections">
                  <Disputes id={question.id} {...{ question, onDone }} />
                </div>
              )}
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

export function ResolutionsCard(): JSX.Element {
  return (
    <Card
      title="Provisional answers"
      lead="Correct one that is wrong, or make it final so that it pays now."
    >
      <Answers empty="No answer is waiting to become final." />
    </Card>
  );
}

export function DisputesCard(): JSX.Element {
  return (
    <Card title="Disputed answers" lead="Uphold an answer that is right, or correct it.">
      <Answers disputed empty="No dispute awaits a ruling." />
    </Card>
  );
}

export function UnlistedCard(): JSX.Element {
  const [changes, setChanges] = useState(0);
  const load = (cursor?: string) =>
    answer(api.GET("/v1/markets", { params: { query: { unlisted: true, cursor } } }));
  const relist = (id: string) => (): Promise<void> =>
    answer(api.POST("/v1/markets/{id}/relist", at(id))).then(() => setChanges(changes + 1));
  return (
    <Card title="Unlisted markets" lead="They can be opened only by their links.">
      <Paged load={load} inputs={[]} changes={[changes]} empty="No market is unlisted.">
        {(markets) => (
          <ul class="pairs wrapping">
            {markets.map(({ id, title, creator }) => (
              <li key={id}>
                <span>
                  <a class="quiet" href={`/markets/${id}`}>
                    {title}
                  </a>
                  <small>By {fullName(creator)}</small>
                </span>
                <ActionButton act={relist(id)}>List it again</ActionButton>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

/** On a market's page, for admins. */
export function UnlistCard(): JSX.Element | null {
  const { live } = useMarketContext();
  const { id, unlisted } = live.market.value;
  const change = (): Promise<void> =>
    answer(api.POST(`/v1/markets/{id}/${unlisted ? "relist" : "unlist"}`, at(id))).then(
      live.reload,
    );
  if (!account.value?.admin) return null;
  return (
    <Card
      title={unlisted ? "The market is unlisted" : "Unlist the market"}
      lead="An unlisted market is not in the list, the search or its topics. Its link and its bets still work."
      tools={<ActionButton act={change}>{unlisted ? "List it again" : "Unlist it"}</ActionButton>}
    />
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
