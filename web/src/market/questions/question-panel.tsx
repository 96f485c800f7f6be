import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import type { Indicator } from "../../api/types";
import { Disputes } from "../../community/disputes";
import { OtherPrices, Rules } from "../../forecast/question-facts";
import { useLoad } from "../../lib/use-load";
import { useMarketContext } from "../context";
import { PriceHistory } from "../history/price-history";
import { ConditionalEditor } from "./conditional-editor";
import { EstimateEditor } from "./estimate-editor";

/** All there is to know and to bet on about one question. */
export function QuestionPanel({
  index,
  indicator,
}: {
  index: number;
  indicator: Indicator;
}): JSX.Element {
  const { live } = useMarketContext();
  const market = live.market.value;
  const question = useLoad(
    () => answer(api.GET("/v1/questions/{id}", at(indicator.questionId))),
    [],
  );
  const elsewhere = question.value?.markets?.filter(({ marketId }) => marketId !== market.id) ?? [];
  return (
    <div class="question-panel">
      {indicator.status === "open" && (
        <>
          <EstimateEditor indicator={indicator} />
          <ConditionalEditor indicator={indicator} />
        </>
      )}
      {indicator.status === "provisional" && (
        <div class="stack">
          <h3>Is the answer wrong?</h3>
          <Disputes id={indicator.questionId} question={indicator} onDone={live.reload} />
        </div>
      )}
      <div class="stack">
        <h3>Over time</h3>
        <PriceHistory index={index} />
      </div>
      <div class="stack">
        <h3>How it resolves</h3>
        <Rules question={indicator} />
        {elsewhere.length > 0 && (
          <>
            <h3>In other markets</h3>
            <OtherPrices answers={indicator.answers} markets={elsewhere} />
          </>
        )}
        <a href={`/questions/${indicator.questionId}`}>This question’s own page</a>
      </div>
    </div>
  );
}
