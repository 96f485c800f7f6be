import { useComputed } from "@preact/signals";
import { ChevronDown } from "lucide-preact";
import type { JSX } from "preact";

import type { Indicator, Latent, Schema } from "../../api/types";
import { intervalText } from "../../forecast/answers";
import { EstimateBar, EstimateChange, OutcomeBadge } from "../../forecast/estimate-bar";
import { linksText } from "../../forecast/latent";
import { settlementText, statusText } from "../../forecast/status";
import { dragging } from "../../lib/drag";
import { fromNow } from "../../lib/format";
import { useOnScreen } from "../../lib/use-on-screen";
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

function Price({ index, indicator }: Pick<Props, "index" | "indicator">): JSX.Element {
  const { quoter } = useMarketContext();
  const [element, onScreen] = useOnScreen<HTMLDivElement>();
  // Rows out of sight sit out a drag, which keeps a long list at the full frame rate.
  const quote = onScreen || !dragging.value ? quoter.quote.value : quoter.quote.peek();
  const props = {
    answers: indicator.answers,
    estimate: indicator,
    changed: quote?.indicators[index],
  };
  return (
    <div class="price" ref={element}>
      <EstimateChange {...props} />
      <EstimateBar {...props} />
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
        {outcome === undefined && <Price index={index} indicator={indicator} />}
        {status === "open" ? (
          <BuyButtons indicator={indicator} />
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
      {source && <SourcePrice {...{ source, answers }} price={sourcePrice} />}
      {open && <QuestionPanel index={index} indicator={indicator} />}
    </li>
  );
}
