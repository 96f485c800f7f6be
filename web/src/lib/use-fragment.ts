import { useEffect, useState } from "preact/hooks";

/** What follows the "#" in the address. A link that differs only there does not load a new page. */
export function useFragment(): string {
  const [, setChange] = useState<Event>();
  useEffect(() => {
    addEventListener("hashchange", setChange);
    return () => removeEventListener("hashchange", setChange);
  }, []);
  return location.hash.slice(1);
}
