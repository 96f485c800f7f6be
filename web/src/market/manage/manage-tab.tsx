import type { JSX } from "preact";

import { accountId } from "../../account/session";
import { CancelCard, UnlistCard } from "../../admin/markets";
import { answer, api, at } from "../../api/client";
import { OutcomeBadge } from "../../forecast/estimate-bar";
import { statusText } from "../../forecast/status";
import { useLoad } from "../../lib/use-load";
import { Card } from "../../ui/card";
import { DialogButton } from "../../ui/dialog-button";
import { Form } from "../../ui/form";
import { Empty } from "../../ui/page";
import { Shortlist } from "../../ui/shortlist";
import { useMarketContext, useMarket } from "../context";
import { HouseCard, LiquidityCard } from "./liquidity";
import { NewQuestion } from "./new-question";
import { Proposals } from "./proposals";
import { CLOSING_ADVICE, mayRun, QuestionControls } from "./question-controls";
import { WordingCard } from "./settings";

function Resolving(): JSX.Element | null {
  const { live } = useMarketContext();
  const { id, indicators } = live.market.value;
  const questions = indicators.filter(mayRun);
  const closeAll = (): Promise<void> =>
    answer(api.POST("/v1/markets/{id}/close", at(id))).then(live.reload);
  if (questions.length === 0) return null;
  return (
    <Card
      title="Your questions"
      lead="Resolve a question as soon as its answer is known. Closing it is not enough."
      tools={
        questions.some(({ status }) => status === "open") && (
          <DialogButton text="Close all" title="Close all your questions">
            {() => (
              <Form action="Close them for good" submit={closeAll}>
                <p>Nobody will be able to bet on them again, in any market.</p>
                <p class="aside">{CLOSING_ADVICE}</p>
              </Form>
            )}
          </DialogButton>
        )
      }
    >
      <Shortlist items={questions} first={60}>
        {(shown) => (
          <ul class="pairs wrapping">
            {shown.map((question) => (
              <li key={question.questionId}>
                <span>
                  {question.title}{" "}
                  {question.outcome !== undefined && (
                    <OutcomeBadge answers={question.answers} outcome={question.outcome} />
                  )}
                  <small>{statusText(question)}</small>
                </span>
                <QuestionControls
                  id={question.questionId}
                  question={question}
                  onDone={live.reload}
                />
              </li>
            ))}
          </ul>
        )}
      </Shortlist>
    </Card>
  );
}

export function ManageTab(): JSX.Element {
  const { id, creator, status, indicators } = useMarket();
  const own = accountId.value === creator.id;
  const { value: proposals, reload } = useLoad(
    () => answer(api.GET("/v1/markets/{id}/proposals", at(id))),
    [indicators.length],
  );
  return (
    <>
      {proposals && proposals.items.length > 0 && (
        <Proposals items={proposals.items} reload={reload} />
      )}
      <Resolving />
      {status === "open" && <NewQuestion own={own} onProposed={reload} />}
      {status !== "open" && !own && <Empty>This market takes no more questions.</Empty>}
      {status === "open" && <LiquidityCard />}
      {status === "open" && <HouseCard />}
      {own && <WordingCard />}
      <UnlistCard />
      <CancelCard />
    </>
  );
}
