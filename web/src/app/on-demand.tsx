import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";

import { useLoad } from "../lib/use-load";
import { Await } from "../ui/await";
import type * as Later from "./later";

const later = signal<typeof Later>();

async function load(): Promise<typeof Later> {
  later.value = await import("./later").catch(() => {
    throw new Error(
      "This part of the app could not be loaded. Check your connection and reload the page.",
    );
  });
  return later.value;
}

/** A page or tab of `later.ts`, fetched when one is first shown. */
export function onDemand(name: keyof typeof Later): FunctionComponent {
  return function OnDemand() {
    const loaded = useLoad(load, []);
    const View = later.value?.[name];
    return View ? <View /> : <Await loaded={loaded}>{() => null}</Await>;
  };
}
