import type { JSX } from "preact";
import { useCallback, useState } from "preact/hooks";

import { count } from "../../lib/format";
import { useQuery } from "../../lib/use-query";
import { Card } from "../../ui/card";
import { SearchField } from "../../ui/fields";
import { Empty } from "../../ui/page";
import { Shortlist } from "../../ui/shortlist";
import { useMarket } from "../context";
import { QuestionRow } from "./question-row";
import { useSourcePrices } from "./source-price";

const SEARCHABLE_FROM = 12;
const ROWS_AT_FIRST = 250;

export function QuestionList(): JSX.Element {
  const market = useMarket();
  const { id, indicators } = market;
  const trading = market.status === "open";
  const sourcePrices = useSourcePrices(market);
  const [openId, setOpenId] = useQuery("question");
  const [search, setSearch] = useState("");
  const onOpen = useCallback(setOpenId, []);
  const found = [...indicators.entries()].filter(([, { title }]) =>
    title.toLowerCase().includes(search.trim().toLowerCase()),
  );
  return (
    <Card
      class="questions"
      title={count(indicators.length, "question")}
      lead={
        trading && "Press an answer to see what it wins. Open a question to give your own odds."
      }
      tools={
        indicators.length >= SEARCHABLE_FROM && (
          <SearchField label="Find a question" value={search} onChange={setSearch} />
        )
      }
    >
      <Shortlist items={found} first={ROWS_AT_FIRST}>
        {(shown) => (
          <ul class="rows">
            {shown.map(([index, indicator]) => (
              <QuestionRow
                key={indicator.questionId}
                {...{ index, indicator, onOpen }}
                open={indicator.questionId === openId}
                sourcePrice={sourcePrices.get(indicator.questionId)}
              />
            ))}
          </ul>
        )}
      </Shortlist>
      {found.length === 0 && <Empty>No question here matches that.</Empty>}
      {trading && (
        <p class="aside">
          Is something missing? <a href={`/markets/${id}/manage`}>Propose a question</a>
        </p>
      )}
    </Card>
  );
}
