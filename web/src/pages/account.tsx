import type { JSX } from "preact";

import { Deletion } from "../account/deletion";
import { GuestSignOut, KeepAccount } from "../account/guest";
import { Keys } from "../account/keys";
import { RenameForm } from "../account/rename";
import { Security } from "../account/security";
import { account, signOut } from "../account/session";
import { SignedIn } from "../account/sign-in";
import type { Account } from "../api/types";
import { credits, fromNow } from "../lib/format";
import { ActionButton } from "../ui/action-button";
import { DialogButton } from "../ui/dialog-button";
import { Page } from "../ui/page";

function OwnAccount({ person }: { person: Account }): JSX.Element {
  const { id, name, balance, createdAt, admin, guest } = person;
  return (
    <div class="reading-width">
      <Page title={name} lead={`${credits(balance)} credits · joined ${fromNow(createdAt)}`}>
        <div class="chips">
          <a class="button" href={`/people/${id}`}>
            Your public profile
          </a>
          {!guest && (
            <DialogButton class="button" text="Change name">
              {(close) => <RenameForm person={person} onDone={close} />}
            </DialogButton>
          )}
          {admin && (
            <a class="button" href="/admin">
              Administration
            </a>
          )}
          {guest ? (
            <GuestSignOut />
          ) : (
            <ActionButton class="button" act={signOut}>
              Sign out
            </ActionButton>
          )}
        </div>
        {guest ? <KeepAccount /> : <Security person={person} />}
        <Keys joinedAt={createdAt} />
        <Deletion person={person} />
      </Page>
    </div>
  );
}

export function AccountPage(): JSX.Element {
  const person = account.value;
  return <SignedIn>{person && <OwnAccount key={person.id} person={person} />}</SignedIn>;
}
