import type { JSX } from "preact";

import { answer, api, at } from "../../api/client";
import { SignalChart } from "../../forecast/signal-chart";
import { useLoad } from "../../lib/use-load";
import { Await } from "../../ui/await";
import { Card } from "../../ui/card";
import { useMarket, useRevision } from "../context";
import { Futures } from "./futures";
import { Total } from "./total";
import { Watchlist } from "./watchlist";

export function InsightsTab(): JSX.Element {
  const { id, latent, indicators } = useMarket();
  const signal = useLoad(
    () => answer(api.GET("/v1/markets/{id}/signal-to-noise", at(id))),
    [useRevision()],
  );
  return (
    <>
      <Watchlist />
      {indicators.some(({ answers }) => answers.kind === "yesNo") && <Total />}
      <Futures />
      <Card
        title="Signal and noise"
        lead="How well the questions, taken together, measure the big picture."
      >
        <Await loaded={signal}>
          {(measured) => <SignalChart latent={latent} measured={measured} height={180} />}
        </Await>
      </Card>
    </>
  );
}
