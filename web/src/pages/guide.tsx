import type { JSX } from "preact";

import guide from "../../../docs/forecasters/guide.md";
import { useTitle } from "../lib/use-title";

export function GuidePage(): JSX.Element {
  useTitle("Guide");
  // The project's own page, turned into HTML when the app is built.
  return <article class="page reading-width article" dangerouslySetInnerHTML={{ __html: guide }} />;
}
