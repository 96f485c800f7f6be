import type { JSX } from "preact";

import type { Estimate, Indicator } from "../../api/types";
import { EstimateSlider } from "../../forecast/estimate-bar";
import { PercentField } from "../../ui/fields";
import { useMarketContext } from "../context";
import { viewIn } from "../quote";
import { RangeEditor } from "./range-editor";

/** The trader's own number for one question. */
export function EstimateEditor({ indicator }: { indicator: Indicator }): JSX.Element {
  const { quoter } = useMarketContext();
  const { answers, questionId } = indicator;
  const move = quoter.draft.value?.move;
  const own =
    (move?.kind === "news" || move?.kind === "price") && move.questionId === questionId
      ? move
      : undefined;
  const reached = own && viewIn(quoter.stopped.value, questionId);
  const onChange = (estimate: Estimate): void => {
    quoter.propose({ kind: own?.kind ?? "news", questionId, ...estimate });
  };
  if (indicator.range) {
    return (
      <div class="stack whole">
        <h3>Your own range</h3>
        <RangeEditor
          indicator={indicator}
          range={indicator.range}
          changed={own?.range}
          quoted={own && viewIn(quoter.quote.value, questionId)}
          // A drag of the price alone keeps the market's shape, so it too can miss its aim.
          isExact={!reached && own?.kind !== "price"}
          onChange={onChange}
        />
      </div>
    );
  }
  if (answers.kind === "choice") {
    return (
      <div class="stack whole">
        <h3>Your own odds</h3>
        <EstimateSlider
          label="Its chance"
          caption="Raise one, and the others fall in proportion."
          {...{ answers, reached, onChange }}
          estimate={indicator}
          changed={own}
        />
      </div>
    );
  }
  return (
    <div class="stack">
      <h3>Your own number</h3>
      <EstimateSlider
        label="Chance of yes"
        {...{ answers, reached, onChange }}
        estimate={indicator}
        changed={own}
      />
      <div class="inline-field">
        <PercentField
          label="Or type it"
          name={own && "probability"}
          value={own?.probability}
          onChange={(probability) => {
            if (probability === undefined) quoter.set(undefined);
            else onChange({ probability });
          }}
        />
      </div>
    </div>
  );
}
