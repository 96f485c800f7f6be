import { signal } from "@preact/signals";
import type { FunctionComponent, JSX } from "preact";
import { useRoute } from "preact-iso/router";
import { useEffect, useState } from "preact/hooks";

import { account, accountId } from "../account/session";
import { PrivacyHint } from "../account/sign-in";
import { answer, api, at } from "../api/client";
import type { Market, Schema } from "../api/types";
import { onDemand } from "../app/on-demand";
import { FollowButton } from "../community/follow";
import { TopicLink } from "../community/topics";
import { credits, fromNow } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { useTitle } from "../lib/use-title";
import { MarketContext, useMarket } from "../market/context";
import { BetQuoter } from "../market/bet-quoter";
import { HistoryTab } from "../market/history/history-tab";
import { RecentBets } from "../market/history/recent-bets";
import { LatentCard } from "../market/latent/latent-card";
import { LiveMarket } from "../market/live";
import { StandingOrders } from "../market/orders";
import { PositionCard } from "../market/position/position-card";
import { impactText } from "../market/price-impact";
import { QuestionList } from "../market/questions/question-list";
import { ShareButton } from "../market/share";
import { BetSlip, focusSlip } from "../market/slip/bet-slip";
import { MarketOverview, Primer } from "../market/slip/primer";
import { StatusBadge } from "../market/status-badge";
import { ConflictNotice } from "../tournament/conflict";
import { isForPoints, unitOf } from "../tournament/points";
import { TournamentStrip } from "../tournament/strip";
import { Await } from "../ui/await";
import { Clamped } from "../ui/clamped";
import { NavLink } from "../ui/page";
import { PersonLink } from "../ui/person-link";

const MarketScore = onDemand("MarketScore");

function readMarket(id: string): Promise<Market> {
  return answer(api.GET("/v1/markets/{id}", at(id)));
}

function BetTab(): JSX.Element {
  const { indicators, status } = useMarket();
  return (
    <>
      {status === "settled" && <MarketScore />}
      {indicators.length > 1 && <LatentCard />}
      <QuestionList />
      <StandingOrders />
      <RecentBets limit={5} />
    </>
  );
}

const TABS: Record<string, FunctionComponent> = {
  if: onDemand("ConditionalTab"),
  insights: onDemand("InsightsTab"),
  history: HistoryTab,
  comments: onDemand("CommentsTab"),
  manage: onDemand("ManageTab"),
};

function Heading(): JSX.Element {
  const market = useMarket();
  const base = `/markets/${market.id}`;
  const own = accountId.value === market.creator.id;
  useTitle(market.title);
  return (
    <header class="page-head">
      {market.tournament && <TournamentStrip {...market.tournament} />}
      <h1>{market.title}</h1>
      <div class="meta">
        <StatusBadge market={market} />
        <span>
          By <PersonLink {...market.creator} />
        </span>
        <span>Opened {fromNow(market.createdAt)}</span>
        {!isForPoints(market) && (
          <span>{credits(Math.round(market.deposit))} credits behind it</span>
        )}
        {market.status === "open" && market.priceImpact.tooFar && (
          <span>
            {impactText(market.priceImpact, unitOf(market))}
            {(own || !market.tournament) && (
              <>
                : <a href={`${base}/manage`}>fund it</a>
              </>
            )}
          </span>
        )}
        <ShareButton market={market} />
      </div>
      {market.description && <Clamped text={market.description} />}
      <div class="chips">
        <FollowButton marketId={market.id} />
        {market.topics.map((topic) => (
          <TopicLink key={topic} topic={topic} />
        ))}
      </div>
      {market.tournament && <ConflictNotice />}
      <nav class="tabs" aria-label="Market">
        <NavLink href={base}>{market.status === "open" ? "Bet" : "Answers"}</NavLink>
        <NavLink href={`${base}/comments`}>
          Comments{market.commentCount ? ` (${String(market.commentCount)})` : ""}
        </NavLink>
        {market.indicators.length > 1 && market.status !== "settled" && (
          <>
            <NavLink href={`${base}/if`}>What if</NavLink>
            <NavLink href={`${base}/insights`}>Insights</NavLink>
          </>
        )}
        <NavLink href={`${base}/history`}>History</NavLink>
        {(own || account.value?.admin || market.status !== "settled") && (
          <NavLink href={`${base}/manage`}>
            {own || account.value?.admin ? "Manage" : "Contribute"}
          </NavLink>
        )}
      </nav>
    </header>
  );
}

/** Enter on any handle goes to the slip, which is far away in the tab order. */
function jumpToSlip({ key, target }: KeyboardEvent): void {
  if (key === "Enter" && (target as HTMLElement).role === "slider") focusSlip();
}

function MarketView({ market, tab }: { market: Market; tab: string }): JSX.Element {
  const [state] = useState(() => {
    const live = new LiveMarket(market, readMarket);
    const [bankroll, position] = [signal<number>(), signal<Schema<"Position">>()];
    return { live, quoter: new BetQuoter(live), bankroll, position };
  });
  useEffect(() => state.live.follow(), []);
  useEffect(() => state.quoter.follow(), []);
  const Tab = Object.hasOwn(TABS, tab) ? (TABS[tab] ?? BetTab) : BetTab;
  return (
    <MarketContext.Provider value={state}>
      <div class="with-side market-view" onKeyDown={jumpToSlip}>
        <Heading />
        <div class="stack roomy tab">
          <Tab />
        </div>
        <div class="side-column">
          <BetSlip idle={Tab === BetTab ? <Primer /> : <MarketOverview />} />
          <PositionCard />
        </div>
      </div>
    </MarketContext.Provider>
  );
}

function Loader({ id, tab }: { id: string; tab: string }): JSX.Element {
  const loaded = useLoad(() => readMarket(id), [id, accountId.value]);
  return (
    <div class="page">
      <Await loaded={loaded}>{(market) => <MarketView market={market} tab={tab} />}</Await>
      <PrivacyHint error={loaded.error} />
    </div>
  );
}

export function MarketPage(): JSX.Element {
  const { id = "", tab = "" } = useRoute().params;
  return <Loader key={id} {...{ id, tab }} />;
}
