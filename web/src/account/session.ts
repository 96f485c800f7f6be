import { computed, effect, signal } from "@preact/signals";

import { answer, api } from "../api/client";
import { offline, onOpenOrClose, reconnect, subscribe } from "../api/stream";
import type { Account, Schema } from "../api/types";
import { latestOnly } from "../lib/latest";
import { toast } from "../ui/toasts";

/** Null when nobody is signed in, and undefined until that is known. */
export const account = signal<Account | null>();
export const accountId = computed(() => account.value?.id);
export const server = signal<Schema<"Server">>();
/** Opens the sign-in dialog over whatever the person was doing. */
export const signInWanted = signal(false);

const refreshing = latestOnly();

export function refreshAccount(): void {
  refreshing(async () => {
    const session = await answer(api.GET("/v1/session")).catch(() => undefined);
    if (session && !session.account && account.value) toast("You are now signed out.", "warn");
    account.value = session ? (session.account ?? null) : (account.value ?? null);
  });
}

export function signedIn(person: Account): void {
  reconnect();
  account.value = person;
  signInWanted.value = false;
}

export async function signOut(): Promise<void> {
  await answer(api.DELETE("/v1/session"));
  account.value = null;
}

/** Whether someone is signed in. If not, it asks them to. */
export function requireAccount(): boolean {
  signInWanted.value = !account.value;
  return !signInWanted.value;
}

/** Keeps `account` and `server` current for as long as the page lives. */
export function followSession(): void {
  effect(() => {
    if (offline.value) return;
    refreshAccount();
    void api.GET("/v1/server").then(({ data }) => (server.value = data), console.warn);
  });
  effect(() => {
    if (accountId.value === undefined) return undefined;
    return subscribe({ channel: "account" }, (message) => {
      if (message.type === "account") refreshAccount();
    });
  });
  // The server closes the stream when its session ends or its account's rights change, and more may
  // change before it is open again.
  onOpenOrClose(refreshAccount);
  api.use({
    onResponse({ response }) {
      if (response.status === 401) refreshAccount();
    },
  });
  // Another tab may have signed in or out.
  addEventListener("focus", refreshAccount);
}
