import { signal } from "@preact/signals";
import { Bell, BellRing } from "lucide-preact";
import type { JSX } from "preact";

import { accountId, requireAccount } from "../account/session";
import { answer, api } from "../api/client";
import type { Schema } from "../api/types";
import { useLoad } from "../lib/use-load";
import { ActionButton } from "../ui/action-button";
import { toast } from "../ui/toasts";

const changes = signal(0);

/** What the person follows. Absent until that is known, and when nobody is signed in. */
export function useFollows(): Schema<"Follows"> | undefined {
  const load = () => answer(api.GET("/v1/me/follows"));
  return useLoad(accountId.value ? load : undefined, [accountId.value, changes.value]).value;
}

/** For a market or a topic. */
export function FollowButton(subject: { marketId?: string; topic?: string }): JSX.Element {
  const { marketId, topic } = subject;
  const follows = useFollows();
  const followed = marketId === undefined ? follows?.topics : follows?.marketIds;
  const isFollowed = followed?.includes(marketId ?? topic ?? "") ?? false;
  const change = async (): Promise<void> => {
    if (!requireAccount()) return;
    await answer(api.POST("/v1/me/follows", { body: { marketId, topic, following: !isFollowed } }));
    changes.value++;
    if (!isFollowed) toast("You will be told of large moves.");
  };
  const Icon = isFollowed ? BellRing : Bell;
  return (
    <ActionButton class={`button small ${isFollowed ? "tinted" : ""}`} act={change}>
      <Icon size={15} /> {isFollowed ? "Unfollow" : "Follow"}
      {topic !== undefined && ` “${topic}”`}
    </ActionButton>
  );
}
