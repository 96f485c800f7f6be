import type { JSX } from "preact";

import { TextField } from "../ui/fields";
import { account } from "./session";

interface Props {
  value: string;
  onChange: (value: string) => void;
}

export function NameField(props: Props): JSX.Element {
  return (
    <TextField
      label="Name"
      name="name"
      hint="Others see it beside your bets and comments."
      autocomplete="username"
      required
      {...props}
    />
  );
}

export function NewPasswordField(props: Props): JSX.Element {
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

/** Absent for an account that has no password. */
export function CurrentPasswordField(props: Props): JSX.Element | null {
  if (!account.value?.hasPassword) return null;
  return (
    <TextField
      label="Current password"
      name="currentPassword"
      type="password"
      autocomplete="current-password"
      required
      {...props}
    />
  );
}

export function InvitationField(props: Props): JSX.Element {
  return <TextField label="Invitation" name="invitation" required {...props} />;
}
