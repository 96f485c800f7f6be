import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api } from "../api/client";
import type { Account } from "../api/types";
import { Card } from "../ui/card";
import { ConfirmButton } from "../ui/confirm-button";
import { DialogButton } from "../ui/dialog-button";
import { Check } from "../ui/fields";
import { Form } from "../ui/form";
import { toast } from "../ui/toasts";
import { CurrentPasswordField, NewPasswordField } from "./fields";
import { OidcButton } from "./oidc";
import { account, server } from "./session";

function PasswordForm({ onDone }: { onDone: () => void }): JSX.Element {
  const [currentPassword, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  const submit = async (): Promise<void> => {
    await answer(api.POST("/v1/me/password", { body: { currentPassword, password } }));
    toast("Your password is set, and your other devices are signed out.");
    onDone();
  };
  return (
    <Form action="Save the password" submit={submit}>
      <CurrentPasswordField value={currentPassword} onChange={setCurrent} />
      <NewPasswordField value={password} onChange={setPassword} />
    </Form>
  );
}

function SignOutForm(): JSX.Element {
  const [keys, setKeys] = useState(false);
  const submit = async (): Promise<void> => {
    await answer(api.POST("/v1/me/sign-out", { body: { keys } }));
    account.value = null;
  };
  return (
    <Form action="Sign out of every device" submit={submit}>
      <p>This browser will be signed out too.</p>
      <Check label="Revoke my API keys as well" checked={keys} onChange={setKeys} />
    </Form>
  );
}

function ProviderButton(props: { person: Account; provider: string }): JSX.Element | null {
  const { person, provider } = props;
  const disconnect = async (): Promise<void> => {
    account.value = await answer(api.DELETE("/v1/me/oidc"));
  };
  if (!person.hasOidc) return <OidcButton>Connect {provider}</OidcButton>;
  if (!person.hasPassword) return null;
  return (
    <ConfirmButton text={`Disconnect ${provider}`} action="Disconnect" act={disconnect}>
      You will then sign in with your name and password only.
    </ConfirmButton>
  );
}

export function Security({ person }: { person: Account }): JSX.Element {
  const provider = server.value?.oidcName;
  const ways = [person.hasPassword && "your password", person.hasOidc && provider].filter(Boolean);
  return (
    <Card title="Security" lead={ways.length > 0 && `You sign in with ${ways.join(" or ")}.`}>
      <div class="chips">
        {person.hasPassword && (
          <DialogButton text="Change password">
            {(close) => <PasswordForm onDone={close} />}
          </DialogButton>
        )}
        {provider && <ProviderButton person={person} provider={provider} />}
        <DialogButton text="Sign out everywhere">{() => <SignOutForm />}</DialogButton>
      </div>
    </Card>
  );
}
