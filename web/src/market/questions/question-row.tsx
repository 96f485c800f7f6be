import { useComputed } from "@preact/signals";
import { sort } from "d3-array";
import { ChevronDown } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Estimate, Indicator, Latent, Schema } from "../../api/types";
import { intervalText, YES_NO } from "../../forecast/answers";
import {
  ANSWERS_AT_FIRST,
  EstimateBar,
  EstimateChange,
  OutcomeBadge,
} from "../../forecast/estimate-bar";
import { linksText } from "../../forecast/latent";
import { settlementText, statusText } from "../../forecast/status";
import { dragging } from "../../lib/drag";
import { fromNow } from "../../lib/format";
import { useOnScreen } from "../../lib/use-on-screen";
import { Shortlist } from "../../ui/shortlist";
import { useMarketContext } from "../context";
import { heldText } from "../position/holdings";
import { BuyButtons } from "./buy-buttons";
import { QuestionPanel } from "./question-panel";
import { SourcePrice } from "./source-price";

interface Props {
  index: number;
  indicator: Indicator;
  sourcePrice?: Schema<"SourcePrice">;
  open: boolean;
  onOpen: (questionId: string) => void;
}

type PriceProps = Pick<Props, "index" | "indicator">;

/** The question's price, or that of the answer at `place`. */
function Price({ index, indicator, place }: PriceProps & { place?: number }): JSX.Element {
  const { quoter } = useMarketContext();
  const [element, onScreen] = useOnScreen<HTMLDivElement>();
  // Rows out of sight sit out a drag, which keeps a long list at the full frame rate.
  const quote = onScreen || !dragging.value ? quoter.quote.value : quoter.quote.peek();
  const changed = quote?.indicators[index];
  const priced = (view: Estimate): Estimate =>
    place === undefined ? view : { probability: view.distribution?.[place] };
  const props = {
    answers: place === undefined ? indicator.answers : YES_NO,
    estimate: priced(indicator),
    changed: changed && priced(changed),
  };
  return (
    <div class="price" ref={element}>
      <EstimateChange {...props} />
      <EstimateBar {...props} />
    </div>
  );
}

/** A line for each answer of a choice. A long list starts with its likeliest. */
function ChoiceLines({ index, indicator }: PriceProps): JSX.Element {
  const { answers, distribution = [], status } = indicator;
  // Sorted once, so that no button moves away under the pointer.
  const [places] = useState(() => {
    const listed = [...distribution.keys()];
    const isLong = listed.length > ANSWERS_AT_FIRST + 2;
    return isLong ? sort(listed, (place) => -(distribution[place] ?? 0)) : listed;
  });
  return (
    <div class="choice-lines">
      <Shortlist items={places} first={ANSWERS_AT_FIRST}>
        {(shown) =>
          shown.map((place) => (
            <div key={place} class="question-line">
              <span class="answer-name">{answers.levels?.[place]}</span>
              <Price {...{ index, indicator, place }} />
              {status === "open" && <BuyButtons {...{ indicator, place }} />}
            </div>
          ))
        }
      </Shortlist>
    </div>
  );
}

function Held({ questionId }: { questionId: string }): JSX.Element | null {
  const { live, position } = useMarketContext();
  const text = useComputed(() => {
    const holding = position.value?.holdings?.find((one) => one.questionId === questionId);
    return holding && heldText(live.market.peek(), holding);
  }).value;
  return text ? <small class="held">You hold {text}</small> : null;
}

function subtitle(latent: Latent, indicator: Indicator): string {
  const { answers, range, outcome } = indicator;
  const parts = [
    range && outcome === undefined && `Probably ${intervalText(answers, range)}`,
    indicator.status === "open" && latent.kind !== "classes" && linksText(latent, indicator),
    settlementText(indicator),
    statusText(indicator),
    indicator.rewordedAt !== undefined && `Reworded ${fromNow(indicator.rewordedAt)}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function QuestionRow({ index, indicator, sourcePrice, open, onOpen }: Props): JSX.Element {
  const { latent } = useMarketContext().live.market.peek();
  const { answers, outcome, status, source } = indicator;
  const isListed = answers.kind === "choice" && outcome === undefined;
  return (
    <li class={open ? "question open" : "question"}>
      <div class="question-line">
        <button
          type="button"
          class="question-title"
          aria-expanded={open}
          onClick={() => onOpen(open ? "" : indicator.questionId)}
        >
          <ChevronDown size={16} />
          <span>
            {indicator.title}
            <small>{subtitle(latent, indicator)}</small>
            <Held questionId={indicator.questionId} />
          </span>
        </button>
        {outcome === undefined && !isListed && <Price index={index} indicator={indicator} />}
        {status === "open" ? (
          !isListed && <BuyButtons indicator={indicator} />
        ) : (
          <div class="verdict">
            {outcome === undefined ? (
              <span class="badge">Closed</span>
            ) : (
              <OutcomeBadge {...{ answers, outcome }} />
            )}
          </div>
        )}
      </div>
      {isListed && <ChoiceLines {...{ index, indicator }} />}
      {source && <SourcePrice {...{ source, answers }} price={sourcePrice} />}
      {open && <QuestionPanel index={index} indicator={indicator} />}
    </li>
  );
}
