import { useLocation } from "preact-iso/router";

/** State that lives in the URL's query, so that the view can be linked to. Empty when absent. */
export function useQuery(name: string): [string, (value: string) => void] {
  const { query, route } = useLocation();
  const set = (value: string): void => {
    const url = new URL(location.href);
    if (value === "") url.searchParams.delete(name);
    else url.searchParams.set(name, value);
    route(url.pathname + url.search, true);
  };
  return [query[name] ?? "", set];
}
