import type { ComponentChildren, JSX } from "preact";

import type { Answers, Schema } from "../api/types";
import { KIND_NAMES } from "../forecast/answers";
import { Rules } from "../forecast/question-facts";
import { bind, bindText, type Editing, pathTo } from "../lib/editing";
import { moment } from "../lib/format";
import { FieldGroup, NumberField, SelectField, TextField } from "../ui/fields";
import { MomentField } from "../ui/moment-field";
import { AnswersFields } from "./answers-fields";
import { OddsFields } from "./odds-fields";
import { type Opening, OpeningOdds } from "./opening";
import { blankAnswers, type QuestionDraft, type Shape, withAnswers } from "./question-draft";

const KINDS = Object.entries(KIND_NAMES) as [Answers["kind"], string][];

export function RuleFields(editing: Editing<Schema<"QuestionWording">>): JSX.Element {
  return (
    <>
      <TextField label="How it will be resolved" rows={3} {...bindText(editing, "criteria")} />
      <MomentField label="Betting closes" {...bind(editing, "closesAt")} />
    </>
  );
}

interface Props extends Editing<QuestionDraft> {
  label: string;
  shape: Shape;
  /** Whether it is the only question of an ordinary market. */
  lone?: boolean;
  opening?: Opening;
  /** Shows the criteria, closing time and weight from the start. */
  unfolded?: boolean;
  /** Stands beside the title. */
  tools?: ComponentChildren;
}

export function QuestionFields(props: Props): JSX.Element {
  const { label, shape, lone, opening, unfolded, tools, ...editing } = props;
  const question = editing.value;
  const { questionId, source, title, criteria = "", closesAt, answers, weight } = question;
  const borrowed = questionId !== undefined || source !== undefined;
  const setAnswers = (changed: Answers): void => editing.onChange(withAnswers(question, changed));
  const counts = answers.kind === "yesNo" || answers.kind === "ordered" || weight !== undefined;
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
              onChange={(kind) => setAnswers(blankAnswers(kind))}
            />
          </>
        )}
        {tools}
      </div>
      {editing.path && <FieldGroup name={editing.path} />}
      {!borrowed && (
        <AnswersFields
          path={pathTo(editing, "answers")}
          value={answers}
          onChange={(change) => setAnswers({ ...answers, ...change })}
        />
      )}
      <OddsFields
        {...editing}
        {...{ shape, lone }}
        opened={opening?.stale ? undefined : opening?.view}
      />
      {opening && <OpeningOdds {...opening} question={question} />}
      <details open={unfolded}>
        <summary>
          {counts ? "Criteria, closing time and weight" : "Criteria and closing time"}
        </summary>
        <div class="stack">
          {borrowed ? <Rules question={{ criteria, answers }} /> : <RuleFields {...editing} />}
          {borrowed && closesAt !== undefined && <p>Betting closes on {moment(closesAt)}.</p>}
          {counts && (
            <NumberField
              label="Weight"
              hint="What a yes adds to the market’s total, such as electoral votes."
              {...bind(editing, "weight")}
            />
          )}
        </div>
      </details>
    </fieldset>
  );
}
