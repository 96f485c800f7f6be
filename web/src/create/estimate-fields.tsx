import type { JSX } from "preact";

import type { Answers, Estimate, Range } from "../api/types";
import { spanText } from "../forecast/shares";
import { ValueField } from "../forecast/value-field";
import { pathTo } from "../lib/editing";
import { capitalised } from "../lib/format";
import { FieldGroup, PercentField } from "../ui/fields";
import { ChanceTotal } from "./chance-total";
import { isListable } from "./question-draft";

// A range of levels starts and ends inside its outer levels, so that it can be a single level.
const RANGE_PARTS = [
  ["low", "9 in 10 above", -0.3],
  ["median", "Best guess", 0],
  ["high", "9 in 10 below", 0.3],
] as const;

interface Props {
  answers: Answers;
  /** Of the question. */
  path?: string;
  scenario?: { name: string; index: number };
  value: Estimate;
  onChange: (estimate: Estimate) => void;
}

function givenText({ scenario }: Props): string {
  return scenario ? ` if “${scenario.name}”` : "";
}

function RangeFields(props: Props & { range: Range }): JSX.Element {
  const { answers, scenario, range, onChange } = props;
  return (
    <div class="fields whole">
      {RANGE_PARTS.map(([part, label, nudge]) => (
        <ValueField
          key={part}
          required
          label={
            (answers.kind === "date"
              ? label.replace("above", "after").replace("below", "before")
              : label) + givenText(props)
          }
          name={pathTo(props, scenario ? `ranges[${scenario.index}].${part}` : part)}
          answers={answers}
          value={range[part]}
          onChange={(typed) => {
            if (typed !== undefined)
              onChange({ range: { ...range, [part]: typed + (answers.levels ? nudge : 0) } });
          }}
        />
      ))}
    </div>
  );
}

function DistributionFields(props: Props & { chances: number[] }): JSX.Element {
  const { answers, scenario, chances } = props;
  const name = pathTo(props, scenario ? `distributions[${scenario.index}]` : "distribution");
  const onChange = (distribution: number[]): void => props.onChange({ distribution });
  const nameOf = (place: number): string =>
    answers.levels?.[place] ?? capitalised(spanText(answers, [place, place]));
  return (
    <FieldGroup name={name} class="chances whole">
      {isListable(answers) && (
        <>
          {chances.map((chance, place) => (
            <PercentField
              key={place}
              mayBeCertain
              label={nameOf(place) + givenText(props)}
              name={`${name}[${place}]`}
              value={chance}
              onChange={(typed = 0) => onChange(chances.with(place, typed))}
            />
          ))}
          <ChanceTotal {...{ chances, onChange }} />
        </>
      )}
    </FieldGroup>
  );
}

/** A question's opening odds, overall or in one scenario. */
export function EstimateFields(props: Props): JSX.Element {
  const { scenario, value, onChange } = props;
  if (value.range) return <RangeFields {...props} range={value.range} />;
  if (value.distribution) return <DistributionFields {...props} chances={value.distribution} />;
  return (
    <PercentField
      required
      label={`Chance${givenText(props)}`}
      name={pathTo(props, scenario ? `probabilities[${scenario.index}]` : "probability")}
      value={value.probability}
      onChange={(probability) => {
        if (probability !== undefined) onChange({ probability });
      }}
    />
  );
}
