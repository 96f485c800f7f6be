import { signal } from "@preact/signals";
import { Bell as BellIcon } from "lucide-preact";
import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";
import { useEffect } from "preact/hooks";

import { account } from "../account/session";
import { answer, api } from "../api/client";
import { latestOnly } from "../lib/latest";

const CHECK_MS = 30_000;

export const unreadCount = signal(0);
const counting = latestOnly();

export function countUnread(): void {
  counting(async () => {
    const call = api.GET("/v1/me/notifications", { params: { query: { limit: 1 } } });
    unreadCount.value = (await answer(call).catch(() => undefined))?.unreadCount ?? 0;
  });
}

/** For someone who is signed in. */
export function Bell(): JSX.Element {
  const { path } = useLocation();
  useEffect(() => {
    countUnread();
    const timer = setInterval(() => {
      if (!document.hidden) countUnread();
    }, CHECK_MS);
    return () => {
      clearInterval(timer);
    };
  }, [path, account.value]);
  const unread = unreadCount.value;
  return (
    <a class="icon-button bell" href="/notifications">
      <BellIcon size={18} />
      <span class="unseen">Notifications{unread > 0 && ", unread:"}</span>
      {unread > 0 && <b>{unread > 9 ? "9+" : unread}</b>}
    </a>
  );
}
