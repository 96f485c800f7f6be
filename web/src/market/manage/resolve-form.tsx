import { sum } from "d3-array";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { account, server } from "../../account/session";
import { answer, api, at } from "../../api/client";
import type { Answers, Outcome, Schema } from "../../api/types";
import { outcomeText, tailsOf } from "../../forecast/answers";
import { ValueField } from "../../forecast/value-field";
import { exactPercent, fromNow } from "../../lib/format";
import { Choice } from "../../ui/choice";
import { NumberField, SelectField } from "../../ui/fields";
import { Form } from "../../ui/form";

type Question = Schema<"QuestionFacts">;

/** How a question ended: one of the API's words, or a kind of outcome that needs figures. */
type Ending = "YES" | "NO" | "NA" | "BELOW" | "ABOVE" | "value" | "price";

const CANCEL = ["NA", "Cancel it (N/A)"] as const;
const VERDICTS = [["YES", "Yes"], ["NO", "No"], ["price", "A percentage"], CANCEL] as const;

const NOTES: Partial<Record<Ending, string>> = {
  NA: "Nobody is refunded. In each market its shares are paid at their average price over the last week of trading.",
  price: "At 70%, a share pays 0.70. The other questions learn nothing from it.",
};

function endingsOf(answers: Answers): (readonly [Ending, string])[] {
  const tails = (["BELOW", "ABOVE"] as const).filter((_, end) => tailsOf(answers)[end]);
  const others = answers.levels
    ? [
        [
          "price",
          `Split it between the ${answers.kind === "choice" ? "answers" : "levels"}`,
        ] as const,
      ]
    : tails.map((tail) => [tail, outcomeText(answers, tail)] as const);
  return [["value", "The answer is known"], ...others, CANCEL];
}

function graceText({ status, corrected }: Question): string {
  const graceMs = (server.value?.graceSeconds ?? 0) * 1000;
  if (graceMs === 0) return "It is final at once.";
  const isLast = (status === "provisional" || corrected) && !account.value?.admin;
  return `It becomes final ${fromNow(Date.now() + graceMs + 500)}. ${
    isLast ? "Only an admin can change it again." : "Until then you can correct it once."
  }`;
}

/** A warning for someone who is about to answer a question that they did not write. */
export function judgeText({ creatorId, source }: Question): string {
  return account.value?.id === creatorId && !source
    ? ""
    : "Any wins of yours in its markets then stop counting in the standings.";
}

/** The percentage of YES, or of each level. `onChange` gets nothing until they make an outcome. */
function PriceFields(props: {
  answers: Answers;
  onChange: (outcome: Outcome | undefined) => void;
}): JSX.Element {
  const { levels } = props.answers;
  const names = levels ?? ["How much it counts as YES"];
  const [typed, setTyped] = useState<(number | undefined)[]>(names.map(() => undefined));
  const isWrong = (value = 0): boolean => value < 0 || value > 100;
  const change = (values: typeof typed): void => {
    setTyped(values);
    const parts = values.map((value = 0) => value / 100);
    const whole = levels ? Math.abs(sum(parts) - 1) < 1e-9 : values[0] !== undefined;
    const outcome = levels ? { distribution: parts } : { probability: parts[0] };
    props.onChange(whole && !values.some((value) => isWrong(value)) ? outcome : undefined);
  };
  return (
    <>
      <div class="fields">
        {names.map((name, place) => (
          <NumberField
            key={place}
            label={name}
            unit="%"
            problem={isWrong(typed[place]) ? "Must be from 0 to 100." : undefined}
            value={typed[place]}
            onChange={(value) => change(typed.with(place, value))}
          />
        ))}
      </div>
      {levels && <p>They must add up to 100%, and now make {exactPercent(sum(typed) / 100)}.</p>}
    </>
  );
}

interface Props {
  id: string;
  question: Question;
  onDone: () => void;
}

export function ResolveForm({ id, question, onDone }: Props): JSX.Element {
  const { title, answers } = question;
  const yesNo = answers.kind === "yesNo";
  const [ending, setEnding] = useState<Ending | undefined>(yesNo ? undefined : "value");
  const [figures, setFigures] = useState<Outcome>();
  const outcome = ending === "value" || ending === "price" ? figures : ending;
  const choose = (chosen: Ending | undefined): void => {
    setEnding(chosen);
    setFigures(undefined);
  };
  const submit = async (): Promise<void> => {
    await answer(
      api.POST("/v1/questions/{id}/resolve", { ...at(id), body: { outcome: outcome ?? "" } }),
    );
    onDone();
  };
  return (
    <Form action="Confirm the answer" submit={submit} disabled={outcome === undefined}>
      <p>{title}</p>
      {yesNo ? (
        <Choice label="The answer" options={VERDICTS} value={ending} onChange={choose} />
      ) : (
        <SelectField
          label="What happened"
          options={endingsOf(answers)}
          value={ending}
          onChange={choose}
        />
      )}
      {ending === "value" && (
        <ValueField
          label="The answer"
          name="outcome"
          answers={answers}
          value={typeof figures === "number" ? figures : undefined}
          onChange={setFigures}
        />
      )}
      {ending === "price" && <PriceFields answers={answers} onChange={setFigures} />}
      {ending && NOTES[ending] && <p>{NOTES[ending]}</p>}
      <p class="aside">
        This holds in every market that has the question. {graceText(question)}{" "}
        {judgeText(question)}
      </p>
    </Form>
  );
}
