import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import type { Indicator } from "../../api/types";
import { EstimateChange } from "../../forecast/estimate-bar";

import { Outlook } from "../../forecast/outlook";
import { ValueField } from "../../forecast/value-field";
import { useLoad } from "../../lib/use-load";
import { useQuery } from "../../lib/use-query";
import { Card } from "../../ui/card";
import { Choice } from "../../ui/choice";
import { Failure } from "../../ui/notice";
import { Shortlist } from "../../ui/shortlist";
import { useMarket, useRevision } from "../context";

const GUESSES = [
  ["YES", "Yes"],
  [undefined, "Unknown"],
  ["NO", "No"],
] as const;

type Guessed = string | number;

/** In the URL as `12:YES,13:4.5`. */
function readSuppositions(text: string): Map<string, Guessed> {
  const pairs = text.split(",").map((pair) => pair.split(":"));
  return new Map(
    pairs.flatMap(([id = "", outcome]) =>
      outcome ? [[id, Number.isNaN(+outcome) ? outcome : +outcome] as const] : [],
    ),
  );
}

interface GuessProps {
  indicator: Indicator;
  outcome: Guessed | undefined;
  onChange: (outcome: Guessed | undefined) => void;
}

function Guess({ indicator: { answers, title }, outcome, onChange }: GuessProps): JSX.Element {
  const label = `Suppose: ${title}`;
  if (answers.kind === "yesNo")
    return <Choice {...{ label, onChange }} options={GUESSES} value={outcome} />;
  return (
    <ValueField
      bare
      {...{ label, answers, onChange }}
      value={typeof outcome === "number" ? outcome : undefined}
    />
  );
}

export function WhatIf(): JSX.Element {
  const market = useMarket();
  const [text, setText] = useQuery("suppose");
  const supposed = readSuppositions(text);
  const unanswered = [...market.indicators.entries()].filter(
    ([, { outcome }]) => outcome === undefined,
  );
  const outcomes = unanswered.flatMap(([, { questionId }]) => {
    const outcome = supposed.get(questionId);
    return outcome === undefined ? [] : { questionId, outcome };
  });
  const load = () =>
    answer(
      api.POST("/v1/markets/{id}/what-if", {
        ...at(market.id),
        body: { outcomes, detail: "full" },
      }),
    );
  const { value: view, error } = useLoad(outcomes.length > 0 ? load : undefined, [
    useRevision(),
    text,
  ]);
  const suppose = (questionId: string, outcome: Guessed | undefined): void => {
    if (outcome === undefined) supposed.delete(questionId);
    else supposed.set(questionId, outcome);
    setText([...supposed].map((pair) => pair.join(":")).join());
  };
  return (
    <Card
      title="If these answers came in"
      lead="Suppose some answers, and see what the market would then believe. Nothing is bet."
      tools={
        text && (
          <button type="button" class="button small" onClick={() => setText("")}>
            Start over
          </button>
        )
      }
    >
      <Outlook latent={market.latent} supposed={view?.latent} />
      <Failure error={error} />
      <Shortlist items={unanswered} first={10}>
        {(shown) => (
          <ul class="pairs suppositions">
            {shown.map(([index, indicator]) => (
              <li key={indicator.questionId}>
                <span>{indicator.title}</span>
                {!supposed.has(indicator.questionId) && (
                  <EstimateChange
                    answers={indicator.answers}
                    estimate={indicator}
                    changed={view?.indicators[index]}
                  />
                )}
                <Guess
                  indicator={indicator}
                  outcome={supposed.get(indicator.questionId)}
                  onChange={(outcome) => suppose(indicator.questionId, outcome)}
                />
              </li>
            ))}
          </ul>
        )}
      </Shortlist>
    </Card>
  );
}
