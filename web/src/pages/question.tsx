import type { JSX } from "preact";
import { useRoute } from "preact-iso/router";
import { useEffect } from "preact/hooks";

import { answer, api, at } from "../api/client";
import { subscribe } from "../api/stream";
import { Disputes } from "../community/disputes";
import { OutcomeBadge } from "../forecast/estimate-bar";
import { OtherPrices, Rules } from "../forecast/question-facts";
import { QuestionVersions } from "../forecast/question-versions";
import { settlementText, statusText } from "../forecast/status";
import { paced } from "../lib/paced";
import { useLoad } from "../lib/use-load";
import { QuestionControls } from "../market/manage/question-controls";
import { Await } from "../ui/await";
import { Card } from "../ui/card";
import { Page } from "../ui/page";

/** A change to the question itself shows in any one of its markets. */
const FOLLOWED_MAX = 50;
const RELOAD_GAP_MS = 1000;
const RELOAD_BURST = 3;

/** Calls `reload` as any of these markets changes, until the function returned is called. */
function followMarkets(marketIds: string[], reload: () => void): () => void {
  const changed = paced(reload, RELOAD_GAP_MS, RELOAD_BURST);
  const stops = marketIds.map((marketId) =>
    subscribe({ channel: "state", marketId, detail: "latent" }, (message) => {
      if (message.type === "state" && message.marketId === marketId) changed();
    }),
  );
  return () => stops.forEach((stop) => stop());
}

export function QuestionPage(): JSX.Element {
  const { id = "" } = useRoute().params;
  const loaded = useLoad(() => answer(api.GET("/v1/questions/{id}", at(id))), [id]);
  const marketIds = loaded.value?.markets?.slice(0, FOLLOWED_MAX).map(({ marketId }) => marketId);
  useEffect(() => followMarkets(marketIds ?? [], loaded.reload), [marketIds?.join()]);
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
            {(question.outcome !== undefined || question.corrected) && (
              <Card title="Disputes">
                <Disputes id={id} question={question} onDone={loaded.reload} />
              </Card>
            )}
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
