import { ArrowDown, ArrowUp } from "lucide-preact";
import type { JSX } from "preact";

import { answer, api } from "../api/client";
import type { operations } from "../api/schema";
import type { MarketSummary } from "../api/types";
import { TopicLink } from "../community/topics";
import { type Headline, headlinesOf, questionHeadline } from "../forecast/headline";
import { ScenarioBar } from "../forecast/scenario-bar";
import { count, credits } from "../lib/format";
import { isForPoints } from "../tournament/points";
import { StatusBadge } from "./status-badge";

const TILES_PER_PAGE = 24;

/** A page of markets, with all that their tiles show. */
export function loadTiles(
  filter: operations["listMarkets"]["parameters"]["query"],
): Promise<{ items: MarketSummary[]; nextCursor?: string }> {
  const query = { ...filter, highlights: true, limit: TILES_PER_PAGE };
  return answer(api.GET("/v1/markets", { params: { query } }));
}

/** `brief` leaves the words to a tooltip and to screen readers. */
function Trend({
  change,
  brief,
}: Pick<Headline, "change"> & { brief?: boolean }): JSX.Element | null {
  if (!change) return null;
  const [Arrow, text] = [change.isUp ? ArrowUp : ArrowDown, `${change.text} in the last day`];
  return (
    <span class="trend" title={brief ? text : undefined}>
      <Arrow size={14} />
      <span class={brief ? "unseen" : undefined}>{text}</span>
    </span>
  );
}

function HeadlineBlock({ subject, text, change }: Headline): JSX.Element {
  return (
    <p class="headline">
      {subject && <small>{subject}</small>}
      <b>{text}</b>
      <Trend change={change} />
    </p>
  );
}

function Highlights({ market }: { market: MarketSummary }): JSX.Element {
  const { latent, questionCount, title, cancelled, mainQuestions = [] } = market;
  const questions = mainQuestions.map(questionHeadline);
  const lone = questionCount === 1 && latent.kind === "continuous" ? questions[0] : undefined;
  if (lone) {
    return (
      <>
        <HeadlineBlock {...lone} subject={lone.subject === title ? "" : lone.subject} />
        {market.description && <p class="aside excerpt">{market.description}</p>}
      </>
    );
  }
  return (
    <>
      {!cancelled &&
        headlinesOf(market).map((headline, factor) => <HeadlineBlock key={factor} {...headline} />)}
      {!cancelled && latent.kind === "classes" && <ScenarioBar scenarios={latent.classes} />}
      <ul class="main-questions">
        {questions.map(({ subject, text, change }, place) => (
          <li key={place}>
            <span>{subject}</span>
            <Trend brief change={change} />
            <b>{text}</b>
          </li>
        ))}
      </ul>
    </>
  );
}

function MarketTile({
  market,
  inTournament,
}: {
  market: MarketSummary;
  inTournament?: boolean;
}): JSX.Element {
  return (
    <li class="card tile market-tile">
      <h2>
        <a href={`/markets/${market.id}`}>{market.title}</a>
      </h2>
      <Highlights market={market} />
      <p class="meta">
        <StatusBadge market={market} />
        {market.tournament && !inTournament && (
          <span class="badge market tag">{market.tournament.title}</span>
        )}
        {market.topics.map((topic) => (
          <TopicLink key={topic} topic={topic} />
        ))}
        <span>{count(market.questionCount, "question")}</span>
        <span>{count(market.betCount, "bet")}</span>
        {market.volume > 0 && !isForPoints(market) && (
          <span>{credits(Math.round(market.volume))} staked</span>
        )}
      </p>
    </li>
  );
}

export function MarketTiles({
  markets,
  inTournament,
}: {
  markets: MarketSummary[];
  inTournament?: boolean;
}): JSX.Element {
  return (
    <ul class="tiles">
      {markets.map((market) => (
        <MarketTile key={market.id} market={market} inTournament={inTournament} />
      ))}
    </ul>
  );
}
