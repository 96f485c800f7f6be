import { maxIndex, sum } from "d3-array";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Answers, Estimate, Schema } from "../api/types";
import { loadingText, strengthOf, STRENGTHS } from "../forecast/latent";
import { type Editing, pathTo } from "../lib/editing";
import { snap } from "../lib/numbers";
import { FieldGroup, NumberField, SelectField } from "../ui/fields";
import { EstimateFields } from "./estimate-fields";
import {
  estimateOf,
  evenOdds,
  middleOdds,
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

type Props = Editing<QuestionDraft> & { shape: Shape; lone?: boolean; opened?: Estimate };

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

/** To a tenth of a percent, and still adding up to 100%. */
function rounded(chances: number[]): number[] {
  const short = chances.map((chance) => snap(chance, 0.001));
  const most = maxIndex(short);
  return short.with(most, snap((short[most] ?? 0) + 1 - sum(short), 0.001));
}

/** Switches between a range and a chance for each answer, starting from what would have opened. */
function FormSwitch({ shape, opened = {}, value: question, onChange }: Props): JSX.Element | null {
  const { answers } = question;
  if (answers.kind === "yesNo" || answers.kind === "choice") return null;
  const isRange = estimateOf(question, shape.classes && 0).range !== undefined;
  const blank = isRange ? evenOdds(answers) : middleOdds(answers);
  const { range, distribution } = opened;
  const converted = isRange
    ? distribution && { distribution: rounded(distribution) }
    : range && { range };
  const change = shape.classes
    ? { byScenario: shape.classes.map(() => blank) }
    : { estimate: converted ?? blank };
  return (
    <p class="whole aside">
      <button type="button" class="link" onClick={() => onChange(change)}>
        {isRange ? `Give a chance for each ${answers.levels ? "level" : "step"}` : "Give a range"}{" "}
        instead
      </button>
    </p>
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
        <EstimateFields
          {...{ answers, path }}
          value={estimateOf(question)}
          onChange={(estimate) => onChange({ estimate })}
        />
      )}
      <FormSwitch {...props} />
      {!lone && !scenarios && <LoadingFields {...props} />}
    </div>
  );
}
