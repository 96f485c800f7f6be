import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api } from "../api/client";
import type { MarketSummary, NewMarket, Schema } from "../api/types";
import { pairsOf, correlationText } from "../forecast/moments";
import { type Editing, entriesOf } from "../lib/editing";
import { DialogButton } from "../ui/dialog-button";
import { Check, SearchField, SelectField } from "../ui/fields";
import { Form } from "../ui/form";
import { AddButton, RemoveButton } from "../ui/list-buttons";
import { Paged } from "../ui/paged";
import { fitted } from "./blanks";
import { LatentNameFields } from "./wording-fields";

const FACTORS_MAX = 3;
const CORRELATIONS = [0.75, 0.5, 0.25, 0, -0.25, -0.5, -0.75];

function LinkForm({ onLinked }: { onLinked: (draft: NewMarket) => void }): JSX.Element {
  const [search, setSearch] = useState("");
  const [marketIds, setMarketIds] = useState<string[]>([]);
  const load = (cursor?: string) =>
    answer(
      api.GET("/v1/markets", {
        params: { query: { search: search || undefined, status: "open", limit: 12, cursor } },
      }),
    );
  const linkable = ({ latent, questionCount }: MarketSummary): boolean =>
    latent.kind === "continuous" && questionCount > 1;
  const link = async (): Promise<void> =>
    onLinked(await answer(api.POST("/v1/market-links", { body: { marketIds } })));
  return (
    <Form action="Link these markets" submit={link} disabled={marketIds.length < 2}>
      <p>
        Pick two or three. The new market takes their open questions and prices, in place of what is
        on this page.
      </p>
      <SearchField label="Search markets" value={search} onChange={setSearch} />
      <Paged load={load} inputs={[search]} empty="No open market matches that.">
        {(markets) =>
          markets
            .filter(linkable)
            .map(({ id, title }) => (
              <Check
                key={id}
                label={title}
                checked={marketIds.includes(id)}
                onChange={(wanted) =>
                  setMarketIds(
                    wanted ? [...marketIds, id] : marketIds.filter((other) => other !== id),
                  )
                }
              />
            ))
        }
      </Paged>
    </Form>
  );
}

export function FactorFields({ value: plan, onChange }: Editing<NewMarket>): JSX.Element {
  const { factors = [], correlations = [] } = plan.latent ?? {};
  const pairs = pairsOf(factors.length);
  const change = (changed: Schema<"Factor">[], removed = Infinity): void => {
    const latent = {
      ...plan.latent,
      factors: changed,
      correlations: changed.length === factors.length ? correlations : [],
    };
    const indicators = plan.indicators.map((question) =>
      fitted({ ...question, loadings: question.loadings?.toSpliced(removed, 1) }, latent),
    );
    onChange({ latent, indicators });
  };
  const correlate = (chosen: number, correlation: number): void => {
    const changed = pairs.map(({ index }) =>
      index === chosen ? correlation : (correlations[index] ?? 0),
    );
    onChange({ latent: { ...plan.latent, correlations: changed } });
  };
  return (
    <>
      <DialogButton class="button small start tinted" text="Start from existing markets">
        {(close) => (
          <LinkForm
            onLinked={({ latent, regions, indicators }) => {
              onChange({ latent, regions, indicators });
              close();
            }}
          />
        )}
      </DialogButton>
      {entriesOf(factors, change).map((factor, index) => (
        <fieldset key={index} class="inset stack" aria-label={`Scale ${index + 1}`}>
          <LatentNameFields {...factor} label={`Scale ${index + 1}`} ends />
          {factors.length > 2 && (
            <RemoveButton
              label={`Remove scale ${index + 1}`}
              onClick={() => change(factors.toSpliced(index, 1), index)}
            />
          )}
        </fieldset>
      ))}
      {factors.length < FACTORS_MAX && (
        <AddButton
          text="Add a third scale"
          onClick={() => change([...factors, { name: "Third scale" }])}
        />
      )}
      {pairs.map(({ across, up, index }) => (
        <SelectField
          key={index}
          label={`“${factors[across]?.name ?? ""}” and “${factors[up]?.name ?? ""}”`}
          options={CORRELATIONS.map((correlation) => [correlation, correlationText(correlation)])}
          value={Math.round((correlations[index] ?? 0) * 4) / 4}
          onChange={(correlation) => correlate(index, correlation)}
        />
      ))}
    </>
  );
}
