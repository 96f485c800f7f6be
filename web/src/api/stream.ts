import { signal } from "@preact/signals";
import ReconnectingWebSocket from "partysocket/ws";

import type { Schema } from "./types";

type Topic = Omit<Schema<"StreamRequest">, "type">;
type Message = Schema<"StreamMessage">;

/** True from losing the connection until it is back. */
export const offline = signal(false);

/** Counts the times that the connection has come back. What was loaded before may be stale. */
export const recoveries = signal(0);

const listeners = new Map<Topic, (message: Message) => void>();
const socket = new ReconnectingWebSocket(
  `${location.origin.replace(/^http/, "ws")}/v1/stream`,
  undefined,
  { startClosed: true, minReconnectionDelay: 500, maxReconnectionDelay: 5000 },
);

function send(type: "subscribe" | "unsubscribe", topic: Topic): void {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...topic }));
}

socket.addEventListener("open", () => {
  if (offline.value) recoveries.value++;
  offline.value = false;
  for (const topic of listeners.keys()) send("subscribe", topic);
});
socket.addEventListener("close", () => {
  // Our own closing is no outage, and nor is a reconnection that succeeds at once.
  setTimeout(() => {
    offline.value = listeners.size > 0 && socket.readyState !== WebSocket.OPEN;
  }, 1000);
});
socket.addEventListener("message", ({ data }) => {
  const message = JSON.parse(data as string) as Message;
  // Versions and ids that the page holds may now mean something else.
  if (message.type === "rewound") return location.reload();
  for (const listener of listeners.values()) listener(message);
});

/** Starts over, which a new sign-in needs: the cookie is only read when a connection opens. */
export function reconnect(): void {
  if (listeners.size > 0) socket.reconnect();
}

addEventListener("online", reconnect);

export function onOpenOrClose(listener: () => void): void {
  socket.addEventListener("open", listener);
  socket.addEventListener("close", listener);
}

/** Subscribes, again after each reconnection, until the function returned is called. */
export function subscribe(topic: Topic, listener: (message: Message) => void): () => void {
  listeners.set(topic, listener);
  if (listeners.size === 1) socket.reconnect();
  else send("subscribe", topic);
  return () => {
    listeners.delete(topic);
    if (listeners.size === 0) socket.close();
    else send("unsubscribe", topic);
  };
}
