import type { Market } from "../api/types";

/** A market as a stranger sees it, whoever is signed in. Null if it is private or does not exist. */
export async function readPublicMarket(id: string): Promise<Market | null> {
  const response = await fetch(`/v1/markets/${encodeURIComponent(id)}`, {
    credentials: "omit",
  }).catch(() => undefined);
  if (response?.ok) return (await response.json()) as Market;
  if (response?.status === 401 || response?.status === 404) return null;
  throw new Error("The forecast could not be loaded.");
}
