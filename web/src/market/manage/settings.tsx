import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import type { Schema } from "../../api/types";
import {
  LatentNameFields,
  RegionFields,
  TitleFields,
  TotalFields,
} from "../../create/wording-fields";
import { latentsOf } from "../../forecast/latent";
import { bind, entriesOf } from "../../lib/editing";
import { useEditing } from "../../lib/use-editing";
import { Card } from "../../ui/card";
import { Form } from "../../ui/form";
import { toast } from "../../ui/toasts";
import { useMarketContext } from "../context";

export function WordingCard(): JSX.Element {
  const { live } = useMarketContext();
  const { id, title, description, topics, regions, total, latent } = live.market.value;
  const wording = useEditing<Schema<"MarketWording">>({
    title,
    description,
    topics,
    regions,
    total,
  });
  const names = useEditing({
    list: latentsOf(latent).map(({ name, lowLabel, highLabel }): Schema<"LatentWording"> => ({
      name,
      lowLabel,
      highLabel,
    })),
  });
  const { list } = names.value;
  const save = async (): Promise<void> => {
    await answer(
      api.PATCH("/v1/markets/{id}", {
        ...at(id),
        body: {
          ...wording.value,
          // What is absent would stay as it is.
          total: {
            name: wording.value.total?.name,
            threshold: wording.value.total?.threshold ?? null,
          },
          latent: latent.factors ? { factors: list } : list[0],
        },
      }),
    );
    live.reload();
    toast("Saved.");
  };
  const continuous = latent.kind !== "classes";
  return (
    <Card title="Wording">
      <Form action="Save the wording" submit={save}>
        <TitleFields {...wording} />
        {entriesOf({ ...bind(names, "list"), name: "latent.factors" }).map((entry, index) => (
          <LatentNameFields
            key={index}
            {...entry}
            path={latent.factors ? entry.path : "latent"}
            label={latent.factors && `Scale ${index + 1}`}
            ends={continuous}
          />
        ))}
        <details>
          <summary>{continuous ? "Named ranges and totals" : "Totals"}</summary>
          <div class="stack">
            {continuous && <RegionFields {...wording} factors={latent.factors} />}
            <TotalFields {...wording} />
          </div>
        </details>
      </Form>
    </Card>
  );
}
