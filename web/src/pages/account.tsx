import type { JSX } from "preact";

import { Keys } from "../account/keys";
import { Security } from "../account/security";
import { account, signOut } from "../account/session";
import { SignedIn } from "../account/sign-in";
import { credits, fromNow } from "../lib/format";
import { ActionButton } from "../ui/action-button";
import { Page } from "../ui/page";

export function AccountPage(): JSX.Element {
  const { id, name = "", balance = 0, createdAt = 0 } = account.value ?? {};
  return (
    <SignedIn>
      <div class="reading-width">
        <Page title={name} lead={`${credits(balance)} credits · joined ${fromNow(createdAt)}`}>
          <div class="chips">
            <a class="button" href={`/people/${id}`}>
              Your public profile
            </a>
            {account.value?.admin && (
              <a class="button" href="/admin">
                Administration
              </a>
            )}
            <ActionButton class="button" act={signOut}>
              Sign out
            </ActionButton>
          </div>
          <Security />
          <Keys key={id} />
        </Page>
      </div>
    </SignedIn>
  );
}
