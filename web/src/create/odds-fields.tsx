import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Answers, Schema } from "../api/types";
import { loadingText, strengthOf, STRENGTHS } from "../forecast/latent";
import { type Editing, pathTo } from "../lib/editing";
import { FieldGroup, NumberField, SelectField } from "../ui/fields";
import { EstimateFields } from "./estimate-fields";
import {
  estimateOf,
  loadingOf,
  loadingsOf,
  type QuestionDraft,
  type Shape,
} from "./question-draft";

const LOADINGS = [
  ...STRENGTHS.map(([strength]) => strength),
  0,
  ...STRENGTHS.map(([strength]) => -strength).reverse(),
];

interface LoadingProps {
  label: string;
  name?: string;
  latent: Schema<"LatentWording">;
  answers: Answers;
  value: number;
  onChange: (loading: number) => void;
}

/** Which way and how strongly, in words, with the number one click away. */
function LoadingField({ label, latent, answers, ...bound }: LoadingProps): JSX.Element {
  const [exact, setExact] = useState(false);
  const nearest = Math.sign(bound.value) * (strengthOf(bound.value)?.[0] ?? 0);
  return (
    <div class="loading">
      {exact ? (
        <NumberField
          {...bound}
          label={`${label}, from −0.99 to 0.99`}
          onChange={(loading = 0) => bound.onChange(loading)}
        />
      ) : (
        <SelectField
          {...bound}
          label={label}
          options={LOADINGS.map((loading) => [loading, loadingText(latent, loading, answers)])}
          value={nearest}
        />
      )}
      <button type="button" class="link" onClick={() => setExact(!exact)}>
        {exact ? "Use words" : "Use a number"}
      </button>
    </div>
  );
}

type Props = Editing<QuestionDraft> & { shape: Shape; lone?: boolean };

function LoadingFields({ shape, ...editing }: Props): JSX.Element {
  const { value: question, onChange } = editing;
  const { answers } = question;
  if (!shape.factors) {
    return (
      <LoadingField
        label="Its link to the big picture"
        name={pathTo(editing, "loading")}
        {...{ answers, latent: shape }}
        value={loadingOf(question)}
        onChange={(loading) => onChange({ loading })}
      />
    );
  }
  const loadings = loadingsOf(question, shape);
  return (
    <FieldGroup name={pathTo(editing, "loadings")} class="fields whole">
      {shape.factors.map((latent, factor) => (
        <LoadingField
          key={factor}
          label={`Its link to ${latent.name || `scale ${factor + 1}`}`}
          {...{ answers, latent }}
          value={loadings[factor] ?? 0}
          onChange={(loading) => onChange({ loadings: loadings.with(factor, loading) })}
        />
      ))}
    </FieldGroup>
  );
}

/** A question's opening odds, and how they hang on the latent. */
export function OddsFields(props: Props): JSX.Element {
  const { shape, lone, value: question, onChange, path } = props;
  const { answers } = question;
  const scenarios = shape.classes;
  return (
    <div class="fields">
      {scenarios?.map(({ name }, index) => (
        <EstimateFields
          key={index}
          {...{ answers, path }}
          scenario={{ name, index }}
          value={estimateOf(question, index)}
          onChange={(estimate) =>
            onChange({
              byScenario: scenarios.map((_, other) =>
                other === index ? estimate : question.byScenario?.[other],
              ),
            })
          }
        />
      )) ?? (
        <>
          <EstimateFields
            {...{ answers, path }}
            value={estimateOf(question)}
            onChange={(estimate) => onChange({ estimate })}
          />
          {!lone && <LoadingFields {...props} />}
        </>
      )}
    </div>
  );
}
