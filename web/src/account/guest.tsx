import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api } from "../api/client";
import { ActionButton } from "../ui/action-button";
import { Card } from "../ui/card";
import { DialogButton } from "../ui/dialog-button";
import { Form } from "../ui/form";
import { toast } from "../ui/toasts";
import { NameField, NewPasswordField } from "./fields";
import { OidcButton } from "./oidc";
import { refreshAccount, server, signOut } from "./session";

/** Turns a guest into a full account. */
export function KeepAccount(): JSX.Element {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const provider = server.value?.oidcName;
  const submit = async (): Promise<void> => {
    await answer(api.POST("/v1/me/password", { body: { name, password } }));
    toast(`You can now sign in as ${name} on any device.`);
    refreshAccount();
  };
  return (
    <Card
      title="Keep this account"
      lead="A guest account lasts 30 days, in this browser only. Choose a name and a password to keep your credits and bets."
    >
      <Form action="Keep my account" submit={submit}>
        <div class="fields">
          <NameField value={name} onChange={setName} />
          <NewPasswordField value={password} onChange={setPassword} />
        </div>
      </Form>
      {provider && (
        <div class="chips">
          <OidcButton>Use {provider} instead</OidcButton>
        </div>
      )}
    </Card>
  );
}

export function GuestSignOut(): JSX.Element {
  return (
    <DialogButton class="button" text="Sign out" title="Lose this guest account?">
      {(close) => (
        <div class="stack">
          <p>
            A guest has no password, so you could never sign in again. Your credits and bets would
            be lost.
          </p>
          <div class="chips">
            <button type="button" class="button primary" onClick={close}>
              Stay signed in
            </button>
            <ActionButton class="button" act={signOut}>
              Sign out and lose it
            </ActionButton>
          </div>
        </div>
      )}
    </DialogButton>
  );
}
