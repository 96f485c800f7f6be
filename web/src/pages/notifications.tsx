import {
  AlarmClock,
  Coins,
  Flag,
  Gavel,
  Landmark,
  Lightbulb,
  MessageCircle,
  Pencil,
  Repeat,
  TrendingUp,
  Undo2,
} from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

import { accountId } from "../account/session";
import { SignedIn } from "../account/sign-in";
import { answer, api } from "../api/client";
import type { Outcome, Schema } from "../api/types";
import { countUnread, unreadCount } from "../community/bell";
import { HIDDEN_REASON } from "../community/disputes";
import { Excerpt } from "../community/markdown";
import { changeTexts, outcomeText } from "../forecast/answers";
import { count, credits, fromNow, signedCredits } from "../lib/format";
import { tradeText } from "../market/trade-text";
import { isForPoints, unitOf } from "../tournament/points";
import { Page } from "../ui/page";
import { Paged } from "../ui/paged";
import { fullName } from "../ui/person-link";

type Notification = Schema<"Notification">;

/** `tab` is that of the market to open. Without one, the question's own page opens. */
const KINDS: Record<Notification["kind"], { Icon: typeof Coins; tab?: string }> = {
  payout: { Icon: Coins, tab: "" },
  fill: { Icon: Repeat, tab: "" },
  reply: { Icon: MessageCircle, tab: "/comments" },
  resolution: { Icon: Gavel },
  proposal: { Icon: Lightbulb, tab: "/manage" },
  due: { Icon: AlarmClock, tab: "" },
  withdrawal: { Icon: Undo2, tab: "" },
  rewording: { Icon: Pencil, tab: "/history" },
  ruling: { Icon: Gavel, tab: "" },
  decision: { Icon: Lightbulb, tab: "" },
  settlement: { Icon: Coins, tab: "" },
  funding: { Icon: Landmark, tab: "/manage" },
  fundingRequest: { Icon: Landmark, tab: "/manage" },
  dispute: { Icon: Flag },
  upheld: { Icon: Gavel },
  move: { Icon: TrendingUp, tab: "" },
};

function nameOf(person?: Schema<"Person">): string {
  return person ? fullName(person) : "";
}

/** The answer that the notification tells of, and the one before it. Empty where there is none. */
function answersIn({ question, outcome, previousOutcome }: Notification): [string, string] {
  const text = (one?: Outcome): string =>
    question && one !== undefined ? outcomeText(question.answers, one) : "";
  return [text(outcome), text(previousOutcome)];
}

function resolutionText(notification: Notification): string {
  const { question, questionTitle = "", finalAt = 0 } = notification;
  const [given, before] = answersIn(notification);
  const told = before
    ? `The answer to “${questionTitle}” was corrected from ${before} to ${given}.`
    : `“${questionTitle}” was resolved: ${given}.`;
  const isPending = question?.status === "provisional" && question.finalAt === finalAt;
  return isPending
    ? `${told} If that is wrong, dispute it before it is final ${fromNow(finalAt)}.`
    : told;
}

function rulingText(notification: Notification): string {
  const asked = `“${notification.questionTitle ?? ""}”`;
  const [given, before] = answersIn(notification);
  if (!given) return `An admin withdrew the answer ${before} to your question ${asked}.`;
  if (!before) return `An admin resolved your question ${asked}: ${given}.`;
  return given === before
    ? `An admin upheld the answer ${given} to your question ${asked}.`
    : `An admin corrected the answer to your question ${asked} from ${before} to ${given}.`;
}

function paidForText(questions: Schema<"PaidQuestions">): string {
  const [first] = questions;
  if (!first) return "";
  return ` for shares of ${questions.length > 1 ? count(questions.length, "question") : `“${first.title}”`}`;
}

// A market pays most of a win before it settles, so its last payout alone would mislead.
function payoutText(notification: Notification): string {
  const { amount = 0, profit, questions = [] } = notification;
  if (isForPoints(notification)) return `You scored ${signedCredits(amount)} points.`;
  const isTiny = credits(amount) === "0";
  const paid = `You were paid ${isTiny ? "under 0.01" : credits(amount)} credits${paidForText(questions)}.`;
  if (profit === undefined) return paid;
  const size = credits(Math.abs(profit));
  const result = size === "0" ? "broke even" : `${profit > 0 ? "won" : "lost"} ${size} credits`;
  return `${isTiny ? "" : `${paid} `}The market has settled, and in all you ${result}.`;
}

function moveText({ question, questionTitle = "", before = {}, after = {} }: Notification): string {
  const [from = "", to = ""] = question ? changeTexts(question.answers, before, after) : [];
  // A forecast can narrow or widen around the same best guess.
  return from === to
    ? `The forecast for “${questionTitle}” has changed much around ${to}.`
    : `“${questionTitle}” moved from ${from} to ${to}.`;
}

function textOf(notification: Notification): ComponentChildren {
  const { kind, amount = 0, question, comment, proposal, trade, dispute } = notification;
  const { questionTitle = "", previousTitle = "" } = notification;
  switch (kind) {
    case "payout":
      return payoutText(notification);
    case "fill":
      if (trade?.shares)
        return `Your limit order ${tradeText(trade)}, for ${credits(amount)} ${unitOf(notification)}.`;
      return `Your standing order bet ${credits(amount)} ${unitOf(notification)}.`;
    case "reply":
      return (
        <>
          {nameOf(comment?.author)} replied: <Excerpt text={comment?.text ?? "(hidden)"} />
        </>
      );
    case "dispute":
      return `${nameOf(dispute?.account)} disputes the answer ${answersIn(notification)[0]} to “${questionTitle}”: ${dispute?.reason ?? HIDDEN_REASON}`;
    case "upheld":
      return `${nameOf(notification.judge)} upheld the disputed answer ${answersIn(notification)[0]} to “${questionTitle}”.`;
    case "move":
      return moveText(notification);
    case "resolution":
      return resolutionText(notification);
    case "withdrawal":
      return `The answer ${answersIn(notification)[1]} to “${questionTitle}” was withdrawn.`;
    case "ruling":
      return rulingText(notification);
    case "rewording":
      return previousTitle === questionTitle
        ? `The criteria of “${questionTitle}” were changed.`
        : `“${previousTitle}” was reworded to “${questionTitle}”`;
    case "proposal":
      return `${nameOf(proposal?.proposer)} proposed “${proposal?.title ?? ""}”`;
    case "decision":
      return `Your proposal “${proposal?.title ?? ""}” was ${notification.accepted ? "accepted" : "declined"}.`;
    case "settlement":
      return notification.amount === undefined
        ? "Your market has settled."
        : `A market that you funded has settled. You got back ${credits(amount)} credits.`;
    case "funding":
      return `${nameOf(notification.funder) || "The house"} added ${credits(amount)} credits of liquidity to your market.`;
    case "fundingRequest":
      return "A market’s creator asks the house to back it.";
    case "due":
      // The admins are told in place of a creator who has deleted their account.
      return `${question?.creatorId === accountId.value ? "Your" : "A deleted account’s"} question “${questionTitle}” has closed${question?.status === "closed" ? ", and is waiting for your answer" : ""}.`;
  }
}

function linkOf({ kind, marketId, question, comment }: Notification): string {
  const { tab } = KINDS[kind];
  if (!marketId || tab === undefined) return `/questions/${question?.id ?? ""}`;
  return `/markets/${marketId}${tab}${comment ? `?comment=${comment.id}` : ""}`;
}

function NotificationItem({ notification }: { notification: Notification }): JSX.Element {
  const { kind, read, at, marketTitle, tournament } = notification;
  const { Icon } = KINDS[kind];
  return (
    <li class={read ? undefined : "unread"}>
      <Icon size={18} />
      <a href={linkOf(notification)}>
        {!read && <span class="unseen">New: </span>}
        <span>{textOf(notification)}</span>
        <small>{[tournament?.title, marketTitle, fromNow(at)].filter(Boolean).join(" · ")}</small>
      </a>
    </li>
  );
}

/** A market pays a little after each answer. A run of those, for drags, reads better as one sum. */
function joinPayouts(notifications: Notification[]): Notification[] {
  const joined: Notification[] = [];
  for (const one of notifications) {
    const last = joined.at(-1);
    const continues =
      one.kind === "payout" &&
      last?.kind === "payout" &&
      last.marketId === one.marketId &&
      last.read === one.read &&
      !last.questions &&
      !one.questions;
    if (continues) last.amount = (last.amount ?? 0) + (one.amount ?? 0);
    else joined.push({ ...one });
  }
  return joined;
}

// Seeing them is reading them. They keep their marks until the page is left.
async function loadAndMark(cursor?: string): Promise<{ items: Notification[] }> {
  const page = await answer(api.GET("/v1/me/notifications", { params: { query: { cursor } } }));
  const [newest] = page.items;
  if (!cursor && newest && !newest.read) {
    unreadCount.value = 0;
    const body = { through: newest.id };
    void api.POST("/v1/me/notifications/read", { body }).then(countUnread, console.warn);
  }
  return page;
}

export function NotificationsPage(): JSX.Element {
  return (
    <SignedIn>
      <div class="reading-width">
        <Page title="Notifications">
          <div class="card">
            <Paged
              load={loadAndMark}
              inputs={[accountId.value]}
              empty="Nothing yet. Payouts, replies and answers to check will show here."
            >
              {(notifications) => (
                <ul class="inbox">
                  {joinPayouts(notifications).map((one) => (
                    <NotificationItem key={one.id} notification={one} />
                  ))}
                </ul>
              )}
            </Paged>
          </div>
        </Page>
      </div>
    </SignedIn>
  );
}
