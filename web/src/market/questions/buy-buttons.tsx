import { useComputed } from "@preact/signals";
import { maxIndex } from "d3-array";
import type { JSX } from "preact";

import type { Indicator } from "../../api/types";
import { halvesOf, lastAnswerOf, NO, pricesOf, type Span, YES } from "../../forecast/shares";
import { useMarketContext } from "../context";
import { questionOf } from "../quote";
import { focusSlip } from "../slip/bet-slip";

interface Offer {
  name: string;
  tone: string;
  span: Span;
  /** Whether a bet on that span is this offer, perhaps adjusted on the slip. */
  includes: (chosen: Span) => boolean;
}

interface Props {
  indicator: Indicator;
  /** One answer of a choice. */
  place?: number;
}

function offersOf({ indicator, place }: Props): Offer[] {
  if (place !== undefined) {
    return [false, true].map((against) => ({
      ...(against ? { name: "No", tone: "no" } : { name: "Yes", tone: "yes" }),
      span: [place, place, against],
      includes: ([first, , isAgainst = false]) => first === place && isAgainst === against,
    }));
  }
  const { kind } = indicator.answers;
  const isLow = ([first]: Span): boolean => first === 0;
  const isHigh = ([, last]: Span): boolean => last === lastAnswerOf(indicator.answers);
  if (kind === "yesNo") {
    return [
      { name: "Yes", tone: "yes", span: YES, includes: isHigh },
      { name: "No", tone: "no", span: NO, includes: isLow },
    ];
  }
  if (kind === "ordered") {
    const likeliest = maxIndex(pricesOf(indicator));
    return [
      { name: "Pick one", tone: "market", span: [likeliest, likeliest], includes: () => true },
    ];
  }
  const [lower, upper] = halvesOf(indicator);
  return [
    { name: kind === "date" ? "Sooner" : "Lower", tone: "market", span: lower, includes: isLow },
    { name: kind === "date" ? "Later" : "Higher", tone: "market", span: upper, includes: isHigh },
  ];
}

/** The buttons of a question's row, which start a purchase of shares. */
export function BuyButtons(props: Props): JSX.Element {
  const { indicator, place = -1 } = props;
  const subject = [indicator.answers.levels?.[place], indicator.title].filter(Boolean).join(", ");
  const { quoter } = useMarketContext();
  const chosen = useComputed(() => {
    const draft = quoter.draft.value;
    return questionOf(draft?.move) === indicator.questionId ? draft?.span : undefined;
  }).value;
  return (
    <div class="sides">
      {offersOf(props).map(({ name, tone, span, includes }) => {
        const pressed = chosen !== undefined && includes(chosen);
        return (
          <button
            key={name}
            type="button"
            class={`side ${tone}`}
            aria-label={`${name}: ${subject}`}
            aria-pressed={pressed}
            onClick={() => {
              if (pressed) quoter.set(undefined);
              else quoter.buy(indicator, span);
              focusSlip();
            }}
          >
            {name}
          </button>
        );
      })}
    </div>
  );
}
