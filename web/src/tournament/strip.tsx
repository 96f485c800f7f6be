import { Trophy } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { accountId } from "../account/session";
import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { credits, fromNow } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { useMarketContext, useRevision } from "../market/context";
import { useStatusReload } from "./use-status-reload";

function standingText({ me, status, startsAt, cap = 0 }: Schema<"Tournament">): string {
  if (!me) return "Only its members can bet";
  if (status === "upcoming") return `Betting opens ${fromNow(startsAt)}`;
  return me.balance === undefined
    ? `For points: you can lose at most ${credits(cap)} here`
    : `You have ${credits(me.balance)} credits in it`;
}

/** Above a tournament's market: whose it is, and what one has to bet with. */
export function TournamentStrip({ id, title }: Schema<"TournamentTerms">): JSX.Element {
  const { live, bankroll } = useMarketContext();
  const { edition } = live.market.value;
  const loaded = useLoad(
    () => answer(api.GET("/v1/tournaments/{id}", at(id))),
    [accountId.value, useRevision(), edition],
  );
  const { value } = loaded;
  useStatusReload(loaded);
  useEffect(() => {
    bankroll.value = value?.me?.balance;
  }, [value]);
  return (
    <p class="meta strip">
      <a class="with-icon" href={`/tournaments/${id}`}>
        <Trophy size={15} /> {title}
      </a>
      {value && <span data-standing>{standingText(value)}</span>}
    </p>
  );
}
