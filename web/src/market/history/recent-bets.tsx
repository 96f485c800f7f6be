import type { JSX } from "preact";

import { answer, api } from "../../api/client";
import type { Schema } from "../../api/types";
import { credits, fromNow } from "../../lib/format";
import { isForPoints } from "../../tournament/points";
import { Card } from "../../ui/card";
import { Paged } from "../../ui/paged";
import { PersonLink } from "../../ui/person-link";
import { useMarket, useRevision } from "../context";
import { betText, fillText } from "../trade-text";

function cashText({ kind, shares, amount }: Schema<"Bet">): string {
  if (kind === "sale") return amount < 0 ? `Paid ${credits(-amount)}` : `Got ${credits(amount)}`;
  return `${shares ? "Paid" : "Staked"} ${credits(amount)}`;
}

export function RecentBets({ limit }: { limit: number }): JSX.Element {
  const market = useMarket();
  const load = (cursor?: string) =>
    answer(
      api.GET("/v1/markets/{id}/bets", {
        params: { path: { id: market.id }, query: { limit, cursor } },
      }),
    );
  return (
    <Card title="Recent bets">
      <Paged
        load={load}
        inputs={[market.id]}
        changes={[useRevision()]}
        empty="Nobody has bet yet. Be the first."
      >
        {(bets) => (
          <ul class="pairs">
            {bets.map((bet) => (
              <li key={bet.version}>
                <span>
                  <PersonLink {...bet.account} /> {betText(market, bet)}
                  {fillText(bet)}
                </span>
                <span class="aside amount">
                  {!isForPoints(market) && `${cashText(bet)} · `}
                  {fromNow(bet.at)}
                </span>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}
