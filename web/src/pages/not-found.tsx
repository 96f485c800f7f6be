import type { JSX } from "preact";

import { Page } from "../ui/page";

export function NotFoundPage(): JSX.Element {
  return (
    <Page title="There is no such page" lead="The address may be mistyped." narrow>
      <a class="button primary" href="/">
        See the markets
      </a>
    </Page>
  );
}
