import { range } from "d3-array";
import type { JSX } from "preact";

import type { Indicator } from "../../api/types";
import { AnswerChart } from "../../forecast/answer-chart";
import { tailsOf } from "../../forecast/answers";
import { edgeTexts, lastAnswerOf, pricesOf, type Span } from "../../forecast/shares";
import { percent } from "../../lib/format";
import { Check, SelectField } from "../../ui/fields";
import { useMarketContext } from "../context";

interface Props {
  indicator: Indicator;
  span: Span;
}

const BUTTONS_MAX = 6;

function OneAnswer({ indicator, span: [chosen, , against] }: Props): JSX.Element {
  const { quoter } = useMarketContext();
  const { levels } = indicator.answers;
  const prices = pricesOf(indicator);
  const options = levels?.map((name, place) => ({ place, name, tone: "market" })) ?? [
    { place: 1, name: "Yes", tone: "yes" },
    { place: 0, name: "No", tone: "no" },
  ];
  const choose = (place: number): void => {
    quoter.buy(indicator, [place, place, against]);
  };
  if (options.length > BUTTONS_MAX) {
    return (
      <SelectField
        label="Your answer"
        options={options.map(({ place, name }) => [
          place,
          `${name} (${percent(prices[place] ?? 0)})`,
        ])}
        value={chosen}
        onChange={choose}
      />
    );
  }
  return (
    <div class="sides answers" role="group" aria-label="Your answer">
      {options.map(({ place, name, tone }) => (
        <button
          key={place}
          type="button"
          class={`side ${tone}`}
          aria-pressed={place === chosen}
          onClick={() => choose(place)}
        >
          {name} <span>{percent(prices[place] ?? 0)}</span>
        </button>
      ))}
    </div>
  );
}

function AnswerRange({ indicator, span: [first, last] }: Props): JSX.Element {
  const { quoter } = useMarketContext();
  const { answers } = indicator;
  const end = lastAnswerOf(answers);
  const prices = pricesOf(indicator);
  const covered = prices.map((price, place) => (place >= first && place <= last ? price : 0));
  const open = answers.kind === "date" ? "Any date" : "Any number";
  const places = range(end + 1);
  const [below, above] = tailsOf(answers);
  return (
    <>
      <div class="folds">
        <AnswerChart
          label="How likely the market finds each answer, with yours marked"
          {...{ answers, height: 76 }}
          layers={[
            { tone: "faint market", values: prices },
            { tone: "yours", values: covered },
          ]}
        />
      </div>
      <div class="range-ends">
        <SelectField
          label="From"
          options={places.map((place) => [
            place,
            place >= below ? edgeTexts(answers, place).from : open,
          ])}
          value={first}
          onChange={(place) => quoter.buy(indicator, [place, Math.max(place, last)])}
        />
        <SelectField
          label="To"
          options={places.map((place) => [
            place,
            place <= end - above ? edgeTexts(answers, place + 1).to : open,
          ])}
          value={last}
          onChange={(place) => quoter.buy(indicator, [Math.min(first, place), place])}
        />
      </div>
    </>
  );
}

/** What a purchase is of: yes or no, one of a list or all the others, or a range. */
export function AnswerPicker(props: Props): JSX.Element {
  const { quoter } = useMarketContext();
  const { indicator, span } = props;
  const [first, last, against = false] = span;
  if (indicator.answers.kind === "yesNo") return <OneAnswer {...props} />;
  if (!indicator.answers.levels) return <AnswerRange {...props} />;
  return (
    <>
      <OneAnswer {...props} />
      <Check
        label="Bet against it"
        checked={against}
        onChange={(checked) => quoter.buy(indicator, [first, last, checked])}
      />
    </>
  );
}
