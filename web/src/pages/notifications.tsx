import { AlarmClock, Coins, Gavel, Lightbulb, MessageCircle, Repeat } from "lucide-preact";
import type { JSX } from "preact";

import { accountId } from "../account/session";
import { SignedIn } from "../account/sign-in";
import { answer, api } from "../api/client";
import type { Schema } from "../api/types";
import { countUnread, unreadCount } from "../community/bell";
import { outcomeText } from "../forecast/answers";
import { credits, fromNow, signedCredits } from "../lib/format";
import { isForPoints, unitOf } from "../tournament/points";
import { Page } from "../ui/page";
import { Paged } from "../ui/paged";

type Notification = Schema<"Notification">;

const KINDS = {
  payout: { Icon: Coins, tab: "" },
  fill: { Icon: Repeat, tab: "" },
  reply: { Icon: MessageCircle, tab: "/comments" },
  resolution: { Icon: Gavel, tab: "/comments" },
  proposal: { Icon: Lightbulb, tab: "/manage" },
  due: { Icon: AlarmClock, tab: "" },
};

function resolutionText({
  title,
  answers,
  outcome,
  status,
  finalAt = 0,
}: Schema<"Question">): string {
  if (outcome === undefined) return `The answer to “${title}” was given, and then withdrawn.`;
  const resolved = `“${title}” was resolved: ${outcomeText(answers, outcome)}.`;
  return status === "final"
    ? resolved
    : `${resolved} If that is wrong, say so before it is final ${fromNow(finalAt)}.`;
}

function textOf(notification: Notification): string {
  const { kind, amount = 0, question, comment, proposal } = notification;
  switch (kind) {
    case "payout":
      if (isForPoints(notification)) return `You scored ${signedCredits(amount)} points.`;
      return `You were paid ${credits(amount)} credits.`;
    case "fill":
      return `Your standing order bet ${credits(amount)} ${unitOf(notification)}.`;
    case "reply":
      return `${comment?.author.name ?? ""} replied: ${comment?.text?.replace(/^>.*$/gm, "") ?? "(hidden)"}`;
    case "resolution":
      return question ? resolutionText(question) : "";
    case "proposal":
      return `${proposal?.proposer.name ?? ""} proposed “${proposal?.title ?? ""}”`;
    case "due":
      return `Your question “${question?.title ?? ""}” has closed${question?.status === "closed" ? ", and is waiting for your answer" : ""}.`;
  }
}

function NotificationItem({ notification }: { notification: Notification }): JSX.Element {
  const { kind, read, at, marketId, marketTitle, tournament, question } = notification;
  const { Icon, tab } = KINDS[kind];
  return (
    <li class={read ? undefined : "unread"}>
      <Icon size={18} />
      <a href={marketId ? `/markets/${marketId}${tab}` : `/questions/${question?.id ?? ""}`}>
        {!read && <span class="unseen">New: </span>}
        <span>{textOf(notification)}</span>
        <small>{[tournament?.title, marketTitle, fromNow(at)].filter(Boolean).join(" · ")}</small>
      </a>
    </li>
  );
}

/** A market pays a little after each answer. A run of those reads better as one sum. */
function joinPayouts(notifications: Notification[]): Notification[] {
  const joined: Notification[] = [];
  for (const one of notifications) {
    const last = joined.at(-1);
    const continues =
      one.kind === "payout" &&
      last?.kind === "payout" &&
      last.marketId === one.marketId &&
      last.read === one.read;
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
