// Where the OpenID Connect provider sends the browser back to.
import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";
import { useEffect, useState } from "preact/hooks";

import { CurrentPasswordField, InvitationField, NameField } from "../account/fields";
import { OidcButton, returnAddress } from "../account/oidc";
import { account, server, signedIn } from "../account/session";
import { answer, api } from "../api/client";
import type { Account, Schema } from "../api/types";
import { Form } from "../ui/form";
import { Failure } from "../ui/notice";
import { Page } from "../ui/page";

interface Props {
  token: Schema<"OidcToken">;
  finish: (person: Account) => void;
}

/** The code in the address works once, so it is taken out of the browser's history. */
async function redeemCode(): Promise<Schema<"OidcToken">> {
  const { code, state, error } = Object.fromEntries(new URLSearchParams(location.search));
  history.replaceState(null, "", location.pathname);
  if (error === "access_denied") throw new Error("The sign-in was cancelled or not allowed.");
  if (!code || !state) throw new Error("The sign-in did not finish.");
  return answer(api.POST("/v1/oidc/tokens", { body: { code, state } }));
}

function enter(idToken: string, more?: { name: string; invitation: string }): Promise<Account> {
  return answer(api.POST("/v1/oidc/session", { body: { idToken, ...more } }));
}

function NewAccount({ token, finish }: Props): JSX.Element {
  const linked = returnAddress().hash.startsWith("#lv");
  const [name, setName] = useState(token.suggestedName);
  const [invitation, setInvitation] = useState(linked ? returnAddress().hash.slice(1) : "");
  const submit = (): Promise<void> => enter(token.idToken, { name, invitation }).then(finish);
  return (
    <Form action="Create account" submit={submit}>
      <NameField value={name} onChange={setName} />
      {token.needsInvitation && <InvitationField value={invitation} onChange={setInvitation} />}
      <p class="aside">
        Already have an account here? <a href="/account">Sign in with its password</a>, and connect
        it on your account page.
      </p>
    </Form>
  );
}

function Connection({ token, finish, person }: Props & { person: Account }): JSX.Element {
  const [name, setName] = useState(token.suggestedName);
  const [currentPassword, setPassword] = useState("");
  const body = { idToken: token.idToken, currentPassword, ...(person.guest && { name }) };
  const submit = (): Promise<void> => answer(api.POST("/v1/me/oidc", { body })).then(finish);
  return (
    <Form action={person.guest ? "Keep my account" : `Connect to ${person.name}`} submit={submit}>
      {person.guest && <NameField value={name} onChange={setName} />}
      <CurrentPasswordField value={currentPassword} onChange={setPassword} />
    </Form>
  );
}

function OtherAccount({ token, finish, person }: Props & { person: Account }): JSX.Element {
  return (
    <Form action="Switch to that account" submit={() => enter(token.idToken).then(finish)}>
      <p>
        That sign-in already has an account here.{" "}
        {person.guest && "If you switch to it, this guest account and its credits are lost. "}
        <a href="/account">Stay signed in as {person.name}</a>.
      </p>
    </Form>
  );
}

export function OidcPage(): JSX.Element {
  const { route } = useLocation();
  const [token, setToken] = useState<Schema<"OidcToken">>();
  const [error, setError] = useState<Error>();
  const person = account.value;
  const finish = (entered: Account): void => {
    const { pathname, search, hash } = returnAddress();
    setToken(undefined);
    signedIn(entered);
    route(pathname + search + hash, true);
  };
  const entersAtOnce = token?.hasAccount && person === null;
  useEffect(() => void redeemCode().then(setToken, setError), []);
  useEffect(() => {
    if (entersAtOnce) enter(token.idToken).then(finish, setError);
  }, [entersAtOnce]);

  const step = (): JSX.Element => {
    if (error) return <Failure error={error} />;
    if (!token || person === undefined || entersAtOnce)
      return <div class="placeholder" role="status" aria-label="Signing in" />;
    if (!person) return <NewAccount token={token} finish={finish} />;
    const Step = token.hasAccount ? OtherAccount : Connection;
    return <Step token={token} finish={finish} person={person} />;
  };
  return (
    <Page narrow title={`Continue with ${server.value?.oidcName ?? "single sign-on"}`}>
      <div class="card sign-in">
        {step()}
        {(error ?? token) && <OidcButton class="button">Start again</OidcButton>}
      </div>
    </Page>
  );
}
