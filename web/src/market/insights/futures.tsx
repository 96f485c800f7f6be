import { Dices } from "lucide-preact";
import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import type { Market, Schema } from "../../api/types";
import { axisOf } from "../../forecast/answers";
import { OutcomeBadge } from "../../forecast/estimate-bar";
import { type End, fullEndName, latentsOf, shownScenarios } from "../../forecast/latent";
import { useLoad } from "../../lib/use-load";
import { useQuery } from "../../lib/use-query";
import { Await } from "../../ui/await";
import { Card } from "../../ui/card";
import { Choice } from "../../ui/choice";
import { Shortlist } from "../../ui/shortlist";
import { type Column, Table } from "../../ui/table";
import { useMarket, useRevision } from "../context";

const COUNT = 4;

function outlooksOf({ latent }: Market): [name: string, request: Schema<"FuturesRequest">][] {
  if (latent.kind === "classes") {
    return [
      ["Any", {}],
      ...shownScenarios(latent.classes).map(
        ({ name, index }): [string, Schema<"FuturesRequest">] => [
          name,
          { given: { scenario: index } },
        ],
      ),
    ];
  }
  const ends = (end: End) =>
    latentsOf(latent).map((_, factor): [string, Schema<"FuturesRequest">] => [
      fullEndName(latent, factor, end),
      { outlook: end, factor: latent.factors && factor },
    ]);
  return [...ends("low"), ["As expected", { outlook: "middle" }], ...ends("high")];
}

function Grid({ market, items }: { market: Market } & Schema<"Futures">): JSX.Element {
  const columns: Column<Market["indicators"][number]>[] = items.map(({ outcomes }, order) => ({
    title: `Future ${String(order + 1)}`,
    class: order < 2 ? "middle" : "middle minor",
    cell: ({ answers, outcome }, index) => {
      const drawn = outcomes[index] ?? "NA";
      // A drawn number only stands for its bin, so it is shown rounded.
      return (
        <OutcomeBadge
          answers={answers}
          outcome={outcome ?? (typeof drawn === "number" ? axisOf(answers).text(drawn) : drawn)}
        />
      );
    },
  }));
  return (
    <Shortlist items={market.indicators} first={10}>
      {(rows) => (
        <Table
          rows={rows}
          columns={[{ title: "Question", cell: ({ title }) => title }, ...columns]}
        />
      )}
    </Shortlist>
  );
}

export function Futures(): JSX.Element {
  const market = useMarket();
  const outlooks = outlooksOf(market);
  const [wanted, choose] = useQuery("outlook");
  const [seedText, setSeed] = useQuery("seed");
  const seed = Number(seedText) || 0;
  const [name, request] = outlooks.find(([option]) => option === (wanted || "As expected")) ?? [
    "Any",
    {},
  ];
  const loaded = useLoad(
    () =>
      answer(
        api.POST("/v1/markets/{id}/futures", {
          ...at(market.id),
          body: { ...request, seed, count: COUNT },
        }),
      ),
    [useRevision(), name, seed],
  );
  return (
    <Card
      title="Possible futures"
      lead="Each column is one whole way that things could turn out, drawn at the market’s odds."
      tools={
        <button type="button" class="button small" onClick={() => setSeed(String(seed + 1))}>
          <Dices size={15} /> Draw again
        </button>
      }
    >
      <Choice
        label="How it goes"
        options={outlooks.map(([option]) => [option, option])}
        value={name}
        onChange={choose}
      />
      <Await loaded={loaded}>{({ items }) => <Grid {...{ market, items }} />}</Await>
    </Card>
  );
}
