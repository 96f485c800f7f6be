import type { ComponentChildren, JSX } from "preact";
import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";

import { answer, api } from "../api/client";
import { isRefusal } from "../api/errors";
import { credits } from "../lib/format";
import { useFragment } from "../lib/use-fragment";
import { ActionButton } from "../ui/action-button";
import { Choice } from "../ui/choice";
import { Dialog } from "../ui/dialog";
import { TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { Page } from "../ui/page";
import { InvitationField } from "./fields";
import { OidcButton } from "./oidc";
import { account, server, signedIn, signInWanted } from "./session";

const MODES = [
  [true, "I’m new here"],
  [false, "I have an account"],
] as const;

export function GuestButton(props: { class: string }): JSX.Element | null {
  const enter = async (): Promise<void> => {
    signedIn(await answer(api.POST("/v1/guests")));
  };
  if (!server.value?.guests) return null;
  return (
    <ActionButton class={props.class} act={enter}>
      Play as a guest
    </ActionButton>
  );
}

/** With `existingOnly`, it offers no way to a new account. */
export function SignInForm(props: { fresh: boolean; existingOnly?: boolean }): JSX.Element {
  const [fresh, setFresh] = useState(props.fresh);
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  // An invitation link has its code after the "#".
  const fragment = useFragment();
  const linked = fragment.startsWith("lv");
  const [typed, setTyped] = useState("");
  const invitation = linked ? fragment : typed;
  const provider = server.value?.oidcName;
  const invited = fresh && (linked || server.value?.invitationRequired);
  const submit = async (): Promise<void> => {
    const body = { name, password, ...(invited && { invitation }) };
    signedIn(
      await answer(fresh ? api.POST("/v1/accounts", { body }) : api.POST("/v1/session", { body })),
    );
  };
  return (
    <div class="stack sign-in">
      {provider && (
        <>
          <OidcButton class="button">Continue with {provider}</OidcButton>
          <p class="aside">or use a password</p>
        </>
      )}
      {!props.existingOnly && (
        <Choice label="Account" options={MODES} value={fresh} onChange={setFresh} />
      )}
      <Form key={fragment} action={fresh ? "Create account" : "Sign in"} submit={submit}>
        <TextField
          label="Name"
          name="name"
          value={name}
          onChange={setName}
          autocomplete="username"
          required
        />
        <TextField
          label="Password"
          name="password"
          type="password"
          value={password}
          onChange={setPassword}
          hint={fresh ? "At least 8 characters." : undefined}
          autocomplete={fresh ? "new-password" : "current-password"}
          required
        />
        {invited && !linked && <InvitationField value={typed} onChange={setTyped} />}
      </Form>
      {!props.existingOnly && <GuestButton class="button" />}
      {fresh && server.value && (
        <p class="aside">You start with {credits(server.value.grant)} credits of play money.</p>
      )}
    </div>
  );
}

export function SignInDialog(): JSX.Element | null {
  if (!signInWanted.value) return null;
  return (
    <Dialog title="Welcome to Lavex" onClose={() => (signInWanted.value = false)}>
      <SignInForm fresh />
    </Dialog>
  );
}

/** Shows its children to someone signed in, and the sign-in form to anyone else. */
export function SignedIn(props: {
  children: ComponentChildren;
  fresh?: boolean;
}): JSX.Element | null {
  if (account.value === undefined) return null;
  if (account.value) return <>{props.children}</>;
  return (
    <Page title="Welcome to Lavex" narrow>
      <div class="card">
        <SignInForm key={props.fresh} fresh={props.fresh ?? false} />
      </div>
    </Page>
  );
}

const DOORS = ["/join", "/oidc", "/reset", "/sign-up", "/guide"];

/** On a members-only server, all pages but the ways in are for someone signed in. */
export function MembersOnly({ children }: { children: ComponentChildren }): JSX.Element {
  const { path } = useLocation();
  const barred = server.value?.membersOnly && account.value === null && !DOORS.includes(path);
  return barred ? <SignedIn>{null}</SignedIn> : <>{children}</>;
}

/** To an outsider, what is private looks like what does not exist. */
export function PrivacyHint({ error }: { error: Error | undefined }): JSX.Element | null {
  if (!isRefusal(error, "notFound") || account.value) return null;
  return (
    <p class="aside">
      If it belongs to a private tournament of yours,{" "}
      <button type="button" class="link" onClick={() => (signInWanted.value = true)}>
        sign in to see it
      </button>
      .
    </p>
  );
}
