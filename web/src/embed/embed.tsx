import { sort } from "d3-array";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { offline } from "../api/stream";
import type { Indicator, Market } from "../api/types";
import { YES_NO } from "../forecast/answers";
import { EstimateBar, EstimateChange, OutcomeBadge } from "../forecast/estimate-bar";
import { statusText } from "../forecast/status";
import { count } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { useTitle } from "../lib/use-title";
import { LiveMarket } from "../market/live";
import { StatusBadge } from "../market/status-badge";
import { Thumbnail } from "../market/thumbnail";
import { Await } from "../ui/await";
import { readPublicMarket } from "./public-market";

const QUESTIONS_SHOWN_MAX = 20;

function QuestionLine({ indicator }: { indicator: Indicator }): JSX.Element {
  const { title, answers, outcome, status } = indicator;
  const props = { answers, estimate: indicator };
  return (
    <li>
      <span>
        {title}
        {status !== "open" && status !== "final" && <small>{statusText(indicator)}</small>}
      </span>
      <div class="forecast">
        {outcome === undefined ? (
          <>
            <EstimateChange {...props} />
            {answers.kind !== "choice" && <EstimateBar {...props} />}
          </>
        ) : (
          <OutcomeBadge {...{ answers, outcome }} />
        )}
      </div>
    </li>
  );
}

/** The answers of a choice, likeliest first. */
function AnswerLines({ indicator }: { indicator: Indicator }): JSX.Element {
  const { answers, distribution = [] } = indicator;
  return (
    <>
      {sort(distribution.entries(), ([, probability]) => -probability).map(
        ([place, probability]) => (
          <li key={place}>
            <span>{answers.levels?.[place]}</span>
            <div class="forecast">
              <EstimateChange answers={YES_NO} estimate={{ probability }} />
              <EstimateBar answers={YES_NO} estimate={{ probability }} />
            </div>
          </li>
        ),
      )}
    </>
  );
}

function LiveForecast({ first }: { first: Market }): JSX.Element {
  const [live] = useState(
    () => new LiveMarket(first, async (id) => (await readPublicMarket(id)) ?? first),
  );
  useEffect(() => live.follow(), []);
  const market = live.market.value;
  const { indicators, status } = market;
  const link = { href: `/markets/${market.id}`, target: "_blank" };
  useTitle(market.title);
  return (
    <>
      <h1>
        <a class="quiet" {...link}>
          {market.title}
        </a>
      </h1>
      <div class="embed-body" role="group" aria-label="The forecast" tabIndex={0}>
        {indicators.length > 1 && <Thumbnail market={market} />}
        <ul class="pairs">
          {indicators.slice(0, QUESTIONS_SHOWN_MAX).map((indicator) => {
            const isLoneChoice = indicators.length === 1 && indicator.answers.kind === "choice";
            const Lines =
              isLoneChoice && indicator.outcome === undefined ? AnswerLines : QuestionLine;
            return <Lines key={indicator.questionId} indicator={indicator} />;
          })}
        </ul>
      </div>
      <p class="meta">
        <StatusBadge market={market} />
        <span>{count(indicators.length, "question")}</span>
        {status === "open" && <span>{offline.value ? "Reconnecting…" : "Live"}</span>}
        <a {...link}>{status === "open" ? "Bet on Lavex" : "See it on Lavex"}</a>
      </p>
    </>
  );
}

export function Embed({ id }: { id: string }): JSX.Element {
  const loaded = useLoad(() => readPublicMarket(id), [id]);
  return (
    <main class="card embed">
      <Await loaded={loaded}>
        {(market) =>
          market ? <LiveForecast first={market} /> : <h1>There is no public market here.</h1>
        }
      </Await>
    </main>
  );
}
