import type { JSX } from "preact";

import { fromNow } from "../../lib/format";
import { Card } from "../../ui/card";
import { useMarket } from "../context";

/** Warns that the charts name each question as it reads today. */
export function Rewordings(): JSX.Element | null {
  const { indicators, createdAt } = useMarket();
  const reworded = indicators.filter(({ rewordedAt = 0 }) => rewordedAt >= createdAt);
  if (reworded.length === 0) return null;
  return (
    <Card
      title="Reworded questions"
      lead="Earlier prices and bets were made on other words. Open a question to read them."
    >
      <ul class="pairs">
        {reworded.map(({ questionId, title, rewordedAt = 0 }) => (
          <li key={questionId}>
            <a href={`/questions/${questionId}`}>{title}</a>
            <span class="aside amount">Reworded {fromNow(rewordedAt)}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
