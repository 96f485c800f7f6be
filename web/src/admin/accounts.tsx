import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { RenameForm } from "../account/rename";
import { accountId } from "../account/session";
import { answer, api, at } from "../api/client";
import type { Account } from "../api/types";
import { credits, fromNow } from "../lib/format";
import { useQuery } from "../lib/use-query";
import { ActionButton } from "../ui/action-button";
import { Card } from "../ui/card";
import { ConfirmButton } from "../ui/confirm-button";
import { CopyLink } from "../ui/copy-link";
import { DialogButton } from "../ui/dialog-button";
import { NumberField, TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { Paged } from "../ui/paged";
import { PersonLink } from "../ui/person-link";
import { toast } from "../ui/toasts";
import { WebhookSettings } from "./webhook";

interface Props {
  person: Account;
  reload: () => void;
}

/** Makes a secret link at a press, and shows it. */
function LinkMaker(props: {
  action: string;
  path: string;
  make: () => Promise<string>;
  children: string;
}): JSX.Element {
  const [secret, setSecret] = useState<string>();
  const about = <p class="aside">{props.children}</p>;
  if (secret === undefined) {
    return (
      <Form action={props.action} submit={() => props.make().then(setSecret)}>
        {about}
      </Form>
    );
  }
  return (
    <div class="stack">
      {about}
      <CopyLink path={props.path} secret={secret} />
    </div>
  );
}

function GrantForm({ person, reload }: Props): JSX.Element {
  const [amount, setAmount] = useState<number>();
  const submit = async (): Promise<void> => {
    const body = { amount: amount ?? 0 };
    await answer(api.POST("/v1/accounts/{id}/grants", { ...at(person.id), body }));
    toast(`${person.name} has ${credits(body.amount)} credits more.`);
    reload();
  };
  return (
    <Form action="Grant them" submit={submit} disabled={!amount}>
      <NumberField
        label="Amount"
        name="amount"
        unit="credits"
        value={amount}
        onChange={setAmount}
      />
    </Form>
  );
}

function AccountRow({ person, reload }: Props): JSX.Element {
  const { id, name, admin, suspended, balance, createdAt } = person;
  const edit = (body: { admin?: boolean; suspended?: boolean }) => (): Promise<void> =>
    answer(api.PATCH("/v1/accounts/{id}", { ...at(id), body })).then(reload);
  const reset = async (): Promise<string> =>
    (await answer(api.POST("/v1/accounts/{id}/password-resets", at(id)))).token;
  if (person.deleted) {
    return (
      <li>
        <PersonLink {...person} />
      </li>
    );
  }
  return (
    <li>
      <span>
        <PersonLink {...person} /> {admin && <span class="badge market">Admin</span>}{" "}
        {suspended && <span class="badge no">Suspended</span>}
        <small>
          {credits(balance)} credits · joined {fromNow(createdAt)}
        </small>
      </span>
      <div class="chips">
        <DialogButton text="Grant" title={`Grant credits to ${name}`}>
          {(close) => (
            <GrantForm
              person={person}
              reload={() => {
                close();
                reload();
              }}
            />
          )}
        </DialogButton>
        <DialogButton text="Rename" title={`Rename ${name}`}>
          {(close) => (
            <RenameForm
              person={person}
              onDone={() => {
                close();
                reload();
              }}
            />
          )}
        </DialogButton>
        {person.platform === undefined && (
          <>
            <DialogButton text="Reset" title={`Reset the password of ${name}`}>
              {() => (
                <LinkMaker action="Make a reset link" path="/reset" make={reset}>
                  Whoever opens the link can take over the account. It works once, within 24 hours.
                </LinkMaker>
              )}
            </DialogButton>
            <DialogButton text="Webhook" title={`The webhook of ${name}`}>
              {(close) => <WebhookSettings id={id} onRemoved={close} />}
            </DialogButton>
          </>
        )}
        {id !== accountId.value && (
          <>
            <ActionButton act={edit({ suspended: !suspended })}>
              {suspended ? "Reinstate" : "Suspend"}
            </ActionButton>
            <ConfirmButton
              text={admin ? "Demote" : "Promote"}
              action={admin ? "Take away admin rights" : "Give admin rights"}
              act={edit({ admin: !admin })}
            >
              An admin sees every private tournament, and can do all that you can.
            </ConfirmButton>
          </>
        )}
      </div>
    </li>
  );
}

export function AccountsCard(): JSX.Element {
  const [name, setName] = useQuery("name");
  const [changes, setChanges] = useState(0);
  const load = (cursor?: string) =>
    answer(
      api.GET("/v1/accounts", { params: { query: { name: name.trim() || undefined, cursor } } }),
    );
  const invite = async (): Promise<string> =>
    (await answer(api.POST("/v1/invitations"))).invitation;
  return (
    <Card
      title="Accounts"
      tools={
        <DialogButton text="Invite someone">
          {() => (
            <LinkMaker action="Make an invitation link" path="/sign-up" make={invite}>
              It is good for one sign-up, within 14 days.
            </LinkMaker>
          )}
        </DialogButton>
      }
    >
      <TextField
        bare
        type="search"
        label="Find an account"
        placeholder="Name starts with…"
        value={name}
        onChange={setName}
      />
      <Paged load={load} inputs={[name]} changes={[changes]} empty="No name starts that way.">
        {(people) => (
          <ul class="pairs wrapping">
            {people.map((person) => (
              <AccountRow key={person.id} person={person} reload={() => setChanges(changes + 1)} />
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}
