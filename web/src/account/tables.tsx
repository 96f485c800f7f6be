import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { sharesText } from "../forecast/shares";
import { capitalised, count, credits, moment } from "../lib/format";
import { CancelOrder, limitText } from "../market/orders";
import { rangeText } from "../market/position/position-card";
import { fillText, tradeText } from "../market/trade-text";
import { isForPoints, unitOf } from "../tournament/points";
import { Profit } from "../ui/figures";
import { Paged } from "../ui/paged";
import { type Column, Table } from "../ui/table";
import { account } from "./session";

function MarketLink({
  marketId,
  marketTitle,
}: {
  marketId?: string;
  marketTitle?: string;
}): JSX.Element | null {
  return marketId ? <a href={`/markets/${marketId}`}>{marketTitle}</a> : null;
}

const dash = (amount: number | undefined): string => (amount === undefined ? "–" : credits(amount));

const HOLDINGS_LISTED = 4;

function Held({
  holdings = [],
  moves = [],
  moveCount = moves.length,
}: Schema<"Position">): JSX.Element {
  const more = [
    holdings.length > HOLDINGS_LISTED &&
      `Shares of ${count(holdings.length - HOLDINGS_LISTED, "more question")}`,
    moveCount > 0 && count(moveCount, "drag"),
  ].filter(Boolean);
  return (
    <>
      {holdings.slice(0, HOLDINGS_LISTED).map(({ questionId, questionTitle, ...holding }) => (
        <small key={questionId}>
          {capitalised(sharesText(holding.answers, holding.shares))} on “{questionTitle}” · cost{" "}
          {credits(holding.cost)}, value {credits(holding.value)}
        </small>
      ))}
      {more.length > 0 && <small>{more.join(" · ")}</small>}
    </>
  );
}

const POSITION_COLUMNS: Column<Schema<"Position">>[] = [
  {
    title: "Market",
    cell: (position) => (
      <>
        <MarketLink {...position} /> {position.settled && <span class="badge">Settled</span>}
        {position.tournament && (
          <small>
            {position.tournament.title}, in its own {unitOf(position)}
          </small>
        )}
        <Held {...position} />
        {!position.settled && Boolean(position.subsidy) && (
          <small>You put up {credits(position.subsidy ?? 0)} for it</small>
        )}
      </>
    ),
  },
  {
    title: "Paid in",
    class: "number minor",
    cell: (position) =>
      dash(position.settled || isForPoints(position) ? undefined : position.paidIn),
  },
  {
    title: "Worst to best",
    class: "number minor",
    cell: (position) => rangeText(position) ?? "–",
  },
  {
    title: "Sells for about",
    class: "number",
    cell: ({ prospects, ...position }) =>
      dash(prospects?.sellable && !isForPoints(position) ? prospects.saleCash : undefined),
  },
  {
    title: "Profit",
    class: "number",
    cell: ({ prospects, paidIn, profit, betCount }) => {
      if (profit !== undefined || betCount === 0) return <Profit amount={profit ?? 0} />;
      if (!prospects) return <small>Being worked out</small>;
      return (
        <>
          <Profit amount={prospects.expectedValue - paidIn} />
          <small>expected</small>
        </>
      );
    },
  },
];

const REASONS: Partial<Record<Schema<"LedgerEntry">["reason"], string>> = {
  grant: "Credits granted",
  deposit: "Deposit",
  stake: "Stake",
  sale: "Sale",
  payout: "Payout",
  refund: "Deposit returned",
};

function entryText(entry: Schema<"LedgerEntry">): string {
  const { reason, amount, kind, cost, completeSets, questions = [] } = entry;
  if (kind) {
    const budget = cost === undefined ? "" : `, for ${credits(cost)} of its budget`;
    const sets = completeSets
      ? `. ${credits(completeSets)} came back at once, for shares of every answer`
      : "";
    return capitalised(tradeText(entry)) + fillText(entry) + budget + sets;
  }
  const [first] = questions;
  if (first) {
    const paid = questions.length > 1 ? count(questions.length, "question") : `“${first.title}”`;
    return `Payout for shares of ${paid}`;
  }
  if (entry.counterparty) return `${amount < 0 ? "To" : "From"} ${entry.counterparty.name}`;
  if (reason === "order") return amount < 0 ? "Set aside for an order" : "Back from an order";
  return REASONS[reason] ?? reason;
}

const LEDGER_COLUMNS: Column<Schema<"LedgerEntry">>[] = [
  {
    title: "What",
    cell: (entry) => (
      <>
        {entryText(entry)}
        <small>
          {moment(entry.at)}
          {entry.marketId && " · "}
          <MarketLink {...entry} />
        </small>
      </>
    ),
  },
  { title: "Credits", class: "number", cell: ({ amount }) => <Profit amount={amount} /> },
  { title: "Balance", class: "number minor", cell: ({ balance }) => dash(balance) },
];

/** The list lacks the prospects of what changed lately. Those are asked for one at a time. */
function PositionTable({ rows }: { rows: Schema<"Position">[] }): JSX.Element {
  const [fetched, setFetched] = useState(new Map<object, Schema<"Position">>());
  const next = rows.find(
    (row) => row.betCount > 0 && !row.settled && !row.prospects && !fetched.has(row),
  );
  useEffect(() => {
    if (!next) return;
    void answer(api.GET("/v1/markets/{id}/position", at(next.marketId)))
      .catch(() => next)
      .then((position) => setFetched((before) => new Map(before).set(next, position)));
  }, [next]);
  return <Table rows={rows.map((row) => fetched.get(row) ?? row)} columns={POSITION_COLUMNS} />;
}

export function Positions(): JSX.Element {
  return (
    <Paged
      load={(cursor) => answer(api.GET("/v1/me/positions", { params: { query: { cursor } } }))}
      inputs={[account.value?.id]}
      changes={[account.value?.balance]}
      empty={
        <>
          You have not bet yet. <a href="/">Find a market</a>
        </>
      }
    >
      {(rows) => <PositionTable rows={rows} />}
    </Paged>
  );
}

export function Ledger({ tournamentId }: { tournamentId?: string }): JSX.Element {
  return (
    <Paged
      load={(cursor) =>
        answer(api.GET("/v1/me/ledger", { params: { query: { tournamentId, cursor } } }))
      }
      inputs={[account.value?.id]}
      changes={[account.value?.balance]}
      empty="Nothing has happened yet."
    >
      {(rows) => <Table rows={rows} columns={LEDGER_COLUMNS} />}
    </Paged>
  );
}

const ORDER_COLUMNS: Column<Schema<"Order">>[] = [
  {
    title: "Market",
    cell: (order) => (
      <>
        <MarketLink {...order} />
        <small>
          {order.questionId
            ? `Buys ${limitText(order)} on “${order.questionTitle ?? ""}”`
            : `When the curve is ${order.when} ${order.threshold}`}
        </small>
      </>
    ),
  },
  {
    title: "Spent",
    class: "number",
    cell: ({ spent, budget }) => `${credits(spent)} of ${credits(budget)}`,
  },
  {
    title: "Status",
    class: "number",
    cell: ({ id, status }) =>
      status === "open" ? <CancelOrder id={id} /> : <span class="badge">{status}</span>,
  },
];

export function Orders(): JSX.Element {
  return (
    <Paged
      load={(cursor) => answer(api.GET("/v1/me/orders", { params: { query: { cursor } } }))}
      inputs={[account.value?.id]}
      changes={[account.value?.balance]}
      empty="You have placed none. They are on each market’s page, below the questions."
    >
      {(rows) => <Table rows={rows} columns={ORDER_COLUMNS} />}
    </Paged>
  );
}
