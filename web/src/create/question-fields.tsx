import type { ComponentChildren, JSX } from "preact";

import type { NewIndicator, Schema } from "../api/types";
import { YES_NO } from "../forecast/answers";
import { bind, bindText, type Editing, within } from "../lib/editing";
import { NumberField, SelectField, TextField } from "../ui/fields";
import { MomentField } from "../ui/moment-field";
import { AnswersFields } from "./answers-fields";
import { blankAnswers, type LatentPlan, withAnswers } from "./blanks";
import { OddsFields } from "./odds-fields";

const KINDS = [
  ["yesNo", "Yes or no"],
  ["numeric", "A number"],
  ["date", "A date"],
  ["ordered", "A level"],
] as const;

export function RuleFields(editing: Editing<Schema<"QuestionWording">>): JSX.Element {
  return (
    <>
      <TextField label="How it will be resolved" rows={3} {...bindText(editing, "criteria")} />
      <MomentField label="Betting closes" {...bind(editing, "closesAt")} />
    </>
  );
}

interface Props extends Editing<NewIndicator> {
  label: string;
  latent: LatentPlan;
  /** Stands beside the title. */
  tools?: ComponentChildren;
}

export function QuestionFields({ label, latent, tools, ...editing }: Props): JSX.Element {
  const { questionId, source, title, answers = YES_NO } = editing.value;
  const borrowed = questionId !== undefined || source !== undefined;
  return (
    <fieldset class="stack question-fields" aria-label={label}>
      <div class="field-row">
        {borrowed ? (
          <p class="grow">
            <b>{title}</b>{" "}
            <span class="badge">{source ? "From Manifold" : "Existing question"}</span>
          </p>
        ) : (
          <>
            <TextField
              label={label}
              placeholder="Will …?"
              required
              {...bindText(editing, "title")}
            />
            <SelectField
              label="Its answer is"
              options={KINDS}
              value={answers.kind}
              onChange={(kind) => editing.onChange(withAnswers(blankAnswers(kind), latent))}
            />
          </>
        )}
        {tools}
      </div>
      {!borrowed && <AnswersFields {...within(editing, "answers", YES_NO)} />}
      <OddsFields {...editing} latent={latent} />
      <details>
        <summary>{borrowed ? "Weight" : "Criteria, closing time and weight"}</summary>
        <div class="stack">
          {!borrowed && <RuleFields {...editing} />}
          <NumberField
            label="Weight"
            hint="What a yes adds to the market’s total, such as electoral votes."
            {...bind(editing, "weight")}
          />
        </div>
      </details>
    </fieldset>
  );
}
