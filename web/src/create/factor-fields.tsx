import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api } from "../api/client";
import type { MarketSummary } from "../api/types";
import { correlationText, pairsOf } from "../forecast/moments";
import { bind, type Editing, entriesOf, within } from "../lib/editing";
import { clamp, snap } from "../lib/numbers";
import { DialogButton } from "../ui/dialog-button";
import { Check, FieldGroup, SearchField, SelectField } from "../ui/fields";
import { Form } from "../ui/form";
import { AddButton, RemoveButton } from "../ui/list-buttons";
import { Paged } from "../ui/paged";
import { loadDrafts } from "./existing";
import { FACTORS_MAX, type MarketDraft, shapeOf, withFactorsFrom } from "./market-draft";
import { draftOfFile } from "./merge";
import { LatentNameFields } from "./wording-fields";

const CORRELATIONS = [0.75, 0.5, 0.25, 0, -0.25, -0.5, -0.75];

function LinkForm({ onLinked }: { onLinked: (draft: MarketDraft) => void }): JSX.Element {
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
  const link = async (): Promise<void> => {
    const linked = await answer(api.POST("/v1/market-links", { body: { marketIds } }));
    onLinked(draftOfFile(linked, await loadDrafts(linked.indicators)));
  };
  return (
    <Form action="Link these markets" submit={link} disabled={marketIds.length < 2}>
      <p>
        Pick two or three. Each becomes a scale of the new market, with its open questions and their
        prices.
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

interface Props extends Editing<MarketDraft> {
  onAdd: (added: MarketDraft) => void;
}

export function FactorFields({ onAdd, ...editing }: Props): JSX.Element {
  const draft = editing.value;
  const latent = within(editing, "latent", draft.latent);
  const { factors = [], correlations = [] } = shapeOf(draft.latent);
  const places = [...factors.keys()];
  const rearrange = (origins: number[]): void => editing.onChange(withFactorsFrom(draft, origins));
  return (
    <>
      <DialogButton class="button small start tinted" text="Start from existing markets">
        {(close) => (
          <LinkForm
            onLinked={(linked) => {
              onAdd(linked);
              close();
            }}
          />
        )}
      </DialogButton>
      {entriesOf({ ...bind(latent, "factors"), value: factors }).map((factor, index) => (
        <fieldset key={index} class="inset stack" aria-label={`Scale ${index + 1}`}>
          <LatentNameFields {...factor} label={`Scale ${index + 1}`} ends />
          {factors.length > 2 && (
            <RemoveButton
              label={`Remove scale ${index + 1}`}
              onClick={() => rearrange(places.toSpliced(index, 1))}
            />
          )}
        </fieldset>
      ))}
      {factors.length < FACTORS_MAX && (
        <AddButton text="Add a third scale" onClick={() => rearrange([...places, -1])} />
      )}
      <FieldGroup name="latent.correlations">
        {pairsOf(factors.length).map(({ across, up, index }) => (
          <SelectField
            key={index}
            label={`“${factors[across]?.name ?? ""}” and “${factors[up]?.name ?? ""}”`}
            options={CORRELATIONS.map((correlation) => [correlation, correlationText(correlation)])}
            value={clamp(snap(correlations[index] ?? 0, 0.25), -0.75, 0.75)}
            onChange={(chosen) =>
              latent.onChange({ correlations: correlations.with(index, chosen) })
            }
          />
        ))}
      </FieldGroup>
    </>
  );
}
