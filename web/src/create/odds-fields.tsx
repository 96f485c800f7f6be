import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Answers, Estimate, NewIndicator } from "../api/types";
import { YES_NO } from "../forecast/answers";
import { loadingText, strengthOf, STRENGTHS } from "../forecast/latent";
import { asForecast, byScenario } from "../forecast/scenarios";
import { ValueField } from "../forecast/value-field";
import { bind, type Editing, entriesOf } from "../lib/editing";
import { NumberField, PercentField, SelectField } from "../ui/fields";
import type { LatentPlan } from "./blanks";

const LOADINGS = [
  ...STRENGTHS.map(([strength]) => strength),
  0,
  ...STRENGTHS.map(([strength]) => -strength).reverse(),
];

// A range of levels starts and ends inside its outer levels, so that it can be a single level.
const RANGE_PARTS = [
  ["low", "9 in 10 above", -0.3],
  ["median", "Best guess", 0],
  ["high", "9 in 10 below", 0.3],
] as const;

function EstimateFields({
  answers,
  scenario,
  value,
  onChange,
}: Editing<Estimate> & { answers: Answers; scenario?: string }): JSX.Element {
  const { range } = value;
  const given = scenario === undefined ? "" : ` if “${scenario}”`;
  if (!range)
    return <PercentField label={`Chance${given}`} {...bind({ value, onChange }, "probability")} />;
  return (
    <div class="fields whole">
      {RANGE_PARTS.map(([part, label, nudge]) => (
        <ValueField
          key={part}
          required
          label={
            (answers.kind === "date"
              ? label.replace("above", "after").replace("below", "before")
              : label) + given
          }
          answers={answers}
          value={range[part]}
          onChange={(typed) => {
            if (typed !== undefined)
              onChange({
                range: { ...range, [part]: typed + (answers.kind === "ordered" ? nudge : 0) },
              });
          }}
        />
      ))}
    </div>
  );
}

interface LoadingProps {
  label: string;
  latent: LatentPlan;
  answers: Answers;
  value: number | undefined;
  onChange: (loading: number | undefined) => void;
}

/** Which way and how strongly, in words, with the number one click away. */
function LoadingField({ label, latent, answers, value, onChange }: LoadingProps): JSX.Element {
  const [exact, setExact] = useState(false);
  const nearest = Math.sign(value ?? 0) * (strengthOf(value ?? 0)?.[0] ?? 0);
  return (
    <div class="loading">
      {exact ? (
        <NumberField label={`${label}, from −0.99 to 0.99`} {...{ value, onChange }} />
      ) : (
        <SelectField
          label={label}
          options={LOADINGS.map((loading) => [loading, loadingText(latent, loading, answers)])}
          value={nearest}
          onChange={onChange}
        />
      )}
      <button type="button" class="link" onClick={() => setExact(!exact)}>
        {exact ? "Use words" : "Use a number"}
      </button>
    </div>
  );
}

/** A question's opening odds, and how they hang on the latent. */
export function OddsFields({
  latent,
  ...editing
}: Editing<NewIndicator> & { latent: LatentPlan }): JSX.Element {
  const answers = editing.value.answers ?? YES_NO;
  if (latent.kind !== "classes") {
    return (
      <div class="fields">
        <EstimateFields {...editing} answers={answers} />
        {latent.factors?.map((factor, index) => (
          <LoadingField
            key={index}
            label={`Its link to ${factor.name ?? `scale ${index + 1}`}`}
            latent={factor}
            answers={answers}
            value={editing.value.loadings?.[index]}
            onChange={(loading = 0) =>
              editing.onChange({ loadings: editing.value.loadings?.with(index, loading) })
            }
          />
        )) ?? (
          <LoadingField
            label="Its link to the big picture"
            latent={latent}
            answers={answers}
            {...bind(editing, "loading")}
          />
        )}
      </div>
    );
  }
  const entries = entriesOf(byScenario(editing.value), (estimates) => {
    editing.onChange(asForecast(estimates));
  });
  return (
    <div class="fields">
      {entries.map((entry, index) => (
        <EstimateFields
          key={index}
          {...entry}
          answers={answers}
          scenario={latent.classes?.[index]?.name}
        />
      ))}
    </div>
  );
}
