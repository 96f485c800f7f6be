import type { JSX } from "preact";

import { useQuery } from "../../lib/use-query";
import { Card } from "../../ui/card";
import { ExportLinks } from "../../ui/export-links";
import { SelectField } from "../../ui/fields";
import { useMarket } from "../context";
import { LatentHistory } from "./latent-history";
import { PriceHistory } from "./price-history";
import { RecentBets } from "./recent-bets";
import { Rewordings } from "./rewordings";

export function HistoryTab(): JSX.Element {
  const { id, indicators } = useMarket();
  const [chosen, choose] = useQuery("question");
  const index = Math.max(
    0,
    indicators.findIndex(({ questionId }) => questionId === chosen),
  );
  return (
    <>
      <Rewordings />
      {indicators.length > 1 && (
        <Card
          title="The big picture over time"
          lead="Bets move it, and so does each answer. A bet on how a question depends on it can move it while every price stays."
        >
          <LatentHistory />
        </Card>
      )}
      <Card
        title="Prices over time"
        tools={<ExportLinks route={`/v1/markets/${id}/history/export`} what="the history" />}
      >
        <SelectField
          bare
          label="Question"
          options={indicators.map(({ questionId, title }) => [questionId, title])}
          value={indicators[index]?.questionId ?? ""}
          onChange={choose}
        />
        <PriceHistory index={index} height={200} />
      </Card>
      <RecentBets limit={20} />
    </>
  );
}
