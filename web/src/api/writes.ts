import { signal } from "@preact/signals";

import { AlreadyDone, Refusal, Unconfirmed } from "./errors";
import type { Schema } from "./types";

/** The wait before each try. */
const DELAYS_MS = [0, 250, 500, 1000, 2000, 4000, 8000];
const TRY_TIMEOUT_MS = 20_000;
const STORAGE_PREFIX = "lavex.unconfirmed ";
const DISMISSED = "lavex.dismissed";

/** The POST routes that store nothing. Any other is taken for a write, unless it is a dry run. */
const COMPUTATIONS =
  /\/(market-(files|links|previews)|tournament-previews|manifold\/indicators|oidc\/(authorizations|tokens)|headlines|conditional|total|futures|what-if)$/;

/** These end the session that a repeat would need. */
const SIGN_OUTS = ["DELETE /v1/session", "POST /v1/me/sign-out", "POST /v1/me/delete"];

function hasUnconfirmed(): boolean {
  return Object.keys(sessionStorage).some((name) => name.startsWith(STORAGE_PREFIX));
}

/** How many writes are being sent again. */
export const retrying = signal(0);

/** Whether to warn that a write was left without a result, here or before a reload. */
export const leftUnconfirmed = signal(hasUnconfirmed() && !sessionStorage.getItem(DISMISSED));

/** Hides the warning until the next write. The keys are kept. */
export function dismissUnconfirmed(): void {
  sessionStorage.setItem(DISMISSED, "yes");
  leftUnconfirmed.value = false;
}

interface Write {
  method: string;
  path: string;
  headers: Headers;
  body?: string;
}

function routeOf({ method, path }: Write): string {
  return `${method} ${path}`;
}

// `crypto.randomUUID` is missing on a page served over plain HTTP.
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(8)).join("-");
}

/** Undefined unless the answer arrived whole, and from Lavex and not a proxy. */
async function attempt({
  path,
  ...init
}: Write): Promise<{ status: number; body: unknown } | undefined> {
  try {
    const response = await fetch(path, { ...init, signal: AbortSignal.timeout(TRY_TIMEOUT_MS) });
    const body = (await response.json()) as object;
    return response.ok || "details" in body ? { status: response.status, body } : undefined;
  } catch {
    return undefined;
  }
}

/** Sends a write until its result is known. `inDoubt` says that its key may have been used. */
async function sendUntilKnown(write: Write, inDoubt: boolean): Promise<Response> {
  let retried = false;
  try {
    for (const delayMs of DELAYS_MS) {
      if (delayMs > 0) await new Promise((resolve) => setTimeout(resolve, delayMs));
      const reply = await attempt(write);
      if (reply && reply.status < 500 && !(inDoubt && reply.status === 429)) {
        const { status, body } = reply;
        // A 409 comes after the server has looked the key up. Other refusals can come before.
        if (!inDoubt || status === 200 || status === 409) return Response.json(body, { status });
        const refusal = new Refusal(body as Schema<"Error">);
        if (refusal.code === "unauthenticated" && SIGN_OUTS.includes(routeOf(write)))
          return Response.json({ ok: true });
        throw new Unconfirmed(refusal);
      }
      if (!retried) retrying.value++;
      inDoubt = retried = true;
    }
    throw new Unconfirmed();
  } finally {
    if (retried) retrying.value--;
  }
}

/**
 * Makes a write at most once. Its route keeps one idempotency key, through reloads, until a result
 * is known. So a second press cannot add to an unconfirmed first, even with other figures: the
 * server repeats its answer, refuses the used key, or makes the second in place of the first.
 */
async function sendOnce(write: Write): Promise<Response> {
  const name = STORAGE_PREFIX + routeOf(write);
  const earlierKey = sessionStorage.getItem(name);
  const key = earlierKey ?? newKey();
  sessionStorage.setItem(name, key);
  sessionStorage.removeItem(DISMISSED);
  write.headers.set("Idempotency-Key", key);

  const response = await sendUntilKnown(write, earlierKey !== null).catch((error: unknown) => {
    leftUnconfirmed.value = true;
    throw error;
  });
  if (sessionStorage.getItem(name) === key) sessionStorage.removeItem(name);
  if (!hasUnconfirmed()) leftUnconfirmed.value = false;
  const { code } = (await response.clone().json()) as Partial<Schema<"Error">>;
  if (code === "idempotencyConflict") throw new AlreadyDone();
  return response;
}

/** The `fetch` of the API's client, so that no write can go without a key. */
export async function send(request: Request): Promise<Response> {
  const { method, headers } = request;
  const path = new URL(request.url).pathname;
  if (method === "GET" || COMPUTATIONS.test(path)) return fetch(request);
  const body = (await request.text()) || undefined;
  const { dryRun } = JSON.parse(body ?? "{}") as { dryRun?: boolean };
  return dryRun
    ? fetch(path, { method, headers, body })
    : sendOnce({ method, path, headers, body });
}
