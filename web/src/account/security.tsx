import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api } from "../api/client";
import { Card } from "../ui/card";
import { DialogButton } from "../ui/dialog-button";
import { Check, TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { toast } from "../ui/toasts";
import { account, refreshAccount } from "./session";

export function NewPasswordField(props: {
  value: string;
  onChange: (value: string) => void;
}): JSX.Element {
  return (
    <TextField
      label="New password"
      name="password"
      type="password"
      hint="At least 8 characters."
      autocomplete="new-password"
      required
      {...props}
    />
  );
}

function PasswordForm({ onDone }: { onDone: () => void }): JSX.Element {
  const [currentPassword, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  const submit = async (): Promise<void> => {
    await answer(api.POST("/v1/me/password", { body: { currentPassword, password } }));
    toast("Your password is set, and your other devices are signed out.");
    refreshAccount();
    onDone();
  };
  return (
    <Form action="Save the password" submit={submit}>
      {!account.value?.guest && (
        <TextField
          label="Current password"
          name="currentPassword"
          type="password"
          autocomplete="current-password"
          required
          value={currentPassword}
          onChange={setCurrent}
        />
      )}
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

export function Security(): JSX.Element {
  const guest = account.value?.guest;
  return (
    <Card
      title="Security"
      lead={guest && "A guest account is lost when you sign out, unless you give it a password."}
    >
      <div class="chips">
        <DialogButton text={guest ? "Set a password" : "Change password"}>
          {(close) => <PasswordForm onDone={close} />}
        </DialogButton>
        <DialogButton text="Sign out everywhere">{() => <SignOutForm />}</DialogButton>
      </div>
    </Card>
  );
}
