import { greatest } from "d3-array";
import type { JSX } from "preact";

import { answer, api } from "../../api/client";
import type { Market, Schema } from "../../api/types";
import { estimateText } from "../../forecast/answers";
import { spreadOf, spreadText, valueText } from "../../forecast/latent";
import { credits, fromNow, percent } from "../../lib/format";
import { isForPoints } from "../../tournament/points";
import { Card } from "../../ui/card";
import { Paged } from "../../ui/paged";
import { PersonLink } from "../../ui/person-link";
import { useMarket, usePulse } from "../context";

export function deed({ latent, indicators }: Market, bet: Schema<"Bet">): string {
  const { kind, before = {}, after = {} } = bet;
  const question = indicators.find(({ questionId }) => questionId === bet.questionId);
  if (kind === "sale")
    return bet.sold === 1
      ? "sold their position"
      : `sold ${percent(bet.sold ?? 0)} of their position`;
  if (kind === "scenario") return "proposed a scenario";
  const asked = `“${bet.questionTitle ?? ""}”${bet.reworded ? " (since reworded)" : ""}`;
  if (question && (kind === "news" || kind === "price")) {
    return `moved ${asked} from ${estimateText(question.answers, before)} to ${estimateText(question.answers, after)}`;
  }
  if (question) return `changed how ${asked} depends on the big picture`;
  if (latent.factors && (kind === "latent" || kind === "cloud")) return "moved the ellipse";
  if (kind === "latent") {
    return `moved the curve from ${valueText(latent, spreadOf(before).mean)} to ${spreadText(latent, spreadOf(after))}`;
  }
  const changes = after.classes?.map(({ name, weight }, index) => ({
    name,
    weight,
    was: before.classes?.[index]?.weight ?? 0,
  }));
  const most = greatest(changes ?? [], ({ weight, was }) => Math.abs(weight - was));
  return kind === "weights" && most
    ? `moved “${most.name}” from ${percent(most.was)} to ${percent(most.weight)}`
    : "changed the questions’ odds";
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
      <Paged load={load} inputs={[usePulse()]} empty="Nobody has bet yet. Be the first.">
        {(bets) => (
          <ul class="pairs">
            {bets.map((bet) => (
              <li key={bet.version}>
                <span>
                  <PersonLink {...bet.account} /> {deed(market, bet)}
                  {bet.orderId && ", by a standing order"}
                </span>
                <span class="aside amount">
                  {!isForPoints(market) &&
                    `${bet.kind === "sale" ? "Got" : "Staked"} ${credits(bet.amount)} · `}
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
