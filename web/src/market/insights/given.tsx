import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import type { Schema } from "../../api/types";
import { estimateText } from "../../forecast/answers";
import { EstimateSlider } from "../../forecast/estimate-bar";
import { Outlook } from "../../forecast/outlook";
import { percent } from "../../lib/format";
import { useLoad } from "../../lib/use-load";
import { useQuery } from "../../lib/use-query";
import { Await } from "../../ui/await";
import { Card } from "../../ui/card";
import { Choice } from "../../ui/choice";
import { Shortlist } from "../../ui/shortlist";
import { conditionsOf, isSame, type NamedCondition } from "../conditions";
import { useMarketContext, useMarket, useRevision } from "../context";

function Prices({
  condition,
  view,
}: {
  condition: NamedCondition;
  view: Schema<"Conditional">;
}): JSX.Element {
  const { live, quoter } = useMarketContext();
  const move = quoter.draft.value?.move;
  const own =
    move?.kind === "conditional" && isSame(move.given, condition.given) ? move : undefined;
  const unanswered = [...live.market.value.indicators.entries()].filter(
    ([index, { outcome }]) => outcome === undefined && view.given[index],
  );
  return (
    <Shortlist items={unanswered} first={10}>
      {(shown) => (
        <div class="sliders">
          {shown.map(([index, { questionId, title, answers, status }]) => (
            <EstimateSlider
              key={questionId}
              label={`If “${condition.name}”: ${title}`}
              caption={
                <>
                  {title}
                  {view.otherwise[index] && (
                    <small>Otherwise {estimateText(answers, view.otherwise[index])}</small>
                  )}
                </>
              }
              answers={answers}
              estimate={view.given[index] ?? {}}
              changed={own?.questionId === questionId ? own : undefined}
              reached={quoter.stopped.value?.given}
              onChange={
                status === "open" && (answers.kind !== "choice" || live.market.value.latent.classes)
                  ? (estimate) => {
                      quoter.propose({
                        kind: "conditional",
                        questionId,
                        given: condition.given,
                        ...estimate,
                      });
                    }
                  : undefined
              }
            />
          ))}
        </div>
      )}
    </Shortlist>
  );
}

/** Each price given a named range of the latent or a scenario, and a bet on exactly that. */
export function Given(): JSX.Element {
  const market = useMarket();
  const conditions = conditionsOf(market);
  const [wanted, choose] = useQuery("given");
  const condition = conditions.find(({ name }) => name === wanted) ??
    conditions[0] ?? { name: "", given: {} };
  const loaded = useLoad(async () => {
    const body = { given: condition.given };
    return {
      condition,
      view: await answer(api.POST("/v1/markets/{id}/conditional", { ...at(market.id), body })),
    };
  }, [useRevision(), condition.name]);
  return (
    <Card
      title="If it goes this way"
      lead="Pick a way for things to go and see each question’s odds in that case. Drag one to bet on exactly that."
    >
      <Choice
        label="The way it goes"
        options={conditions.map(({ name }) => [name, name])}
        value={condition.name}
        onChange={choose}
      />
      <Await loaded={loaded}>
        {(shown) => (
          <>
            <p class="headline">
              <b>{percent(shown.view.probability)}</b> chance of “{shown.condition.name}”. In that
              case:
            </p>
            {market.latent.factors && (
              <Outlook
                latent={market.latent}
                supposed={{ factors: shown.view.latents }}
                except={Number(shown.condition.given.factor ?? 0)}
              />
            )}
            <Prices {...shown} />
          </>
        )}
      </Await>
    </Card>
  );
}
