import type { JSX } from "preact";
import { useRoute } from "preact-iso/router";

import { answer, api, at } from "../api/client";
import { OutcomeBadge } from "../forecast/estimate-bar";
import { OtherPrices, Rules } from "../forecast/question-facts";
import { QuestionVersions } from "../forecast/question-versions";
import { settlementText, statusText } from "../forecast/status";
import { useLoad } from "../lib/use-load";
import { QuestionControls } from "../market/manage/question-controls";
import { Await } from "../ui/await";
import { Card } from "../ui/card";
import { Page } from "../ui/page";

export function QuestionPage(): JSX.Element {
  const { id = "" } = useRoute().params;
  const loaded = useLoad(() => answer(api.GET("/v1/questions/{id}", at(id))), [id]);
  return (
    <div class="reading-width">
      <Await loaded={loaded}>
        {(question) => (
          <Page
            title={question.title}
            lead={
              <>
                {question.outcome !== undefined && (
                  <OutcomeBadge answers={question.answers} outcome={question.outcome} />
                )}{" "}
                {[settlementText(question), statusText(question)].filter(Boolean).join(" · ") ||
                  "Open for betting"}
              </>
            }
          >
            <Card title="How it resolves">
              <Rules question={question} />
              <QuestionControls id={id} question={question} onDone={loaded.reload} />
            </Card>
            {question.rewordedAt !== undefined && (
              <Card
                title="It has been reworded"
                lead="Bets made on an earlier wording still stand."
              >
                <QuestionVersions id={id} rewordedAt={question.rewordedAt} />
              </Card>
            )}
            <Card
              title="Its price in each market"
              lead="Each market has its own traders and its own evidence, so they can differ."
            >
              <OtherPrices answers={question.answers} markets={question.markets ?? []} />
            </Card>
          </Page>
        )}
      </Await>
    </div>
  );
}
