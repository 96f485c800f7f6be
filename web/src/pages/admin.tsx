import type { JSX } from "preact";
import { useRoute } from "preact-iso/router";

import { account } from "../account/session";
import { SignedIn } from "../account/sign-in";
import { AccountsCard } from "../admin/accounts";
import { LogCard } from "../admin/log";
import { DisputesCard, ResolutionsCard, UnlistedCard } from "../admin/markets";
import { NavLink, Page } from "../ui/page";

export function AdminPage(): JSX.Element {
  const { tab } = useRoute().params;
  if (account.value?.admin === false) {
    return <Page narrow title="Administration" lead="This page is for the server’s admins." />;
  }
  return (
    <SignedIn>
      <Page
        title="Administration"
        lead="To hide a comment, or to unlist or cancel a market, go to that market."
      >
        <nav class="tabs" aria-label="Administration">
          <NavLink href="/admin">Accounts</NavLink>
          <NavLink href="/admin/answers">Answers</NavLink>
          <NavLink href="/admin/disputes">Disputes</NavLink>
          <NavLink href="/admin/unlisted">Unlisted</NavLink>
          <NavLink href="/admin/log">Log</NavLink>
        </nav>
        {!tab && <AccountsCard />}
        {tab === "answers" && <ResolutionsCard />}
        {tab === "disputes" && <DisputesCard />}
        {tab === "unlisted" && <UnlistedCard />}
        {tab === "log" && <LogCard />}
      </Page>
    </SignedIn>
  );
}
