import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";

import { answer, api } from "../api/client";
import type { Account } from "../api/types";
import { credits } from "../lib/format";
import { Card } from "../ui/card";
import { DialogButton } from "../ui/dialog-button";
import { Form } from "../ui/form";
import { toast } from "../ui/toasts";
import { CurrentPasswordField } from "./fields";
import { account } from "./session";

function DeletionForm({ person }: { person: Account }): JSX.Element {
  const { route } = useLocation();
  const [currentPassword, setPassword] = useState("");
  const submit = async (): Promise<void> => {
    await answer(api.POST("/v1/me/delete", { body: { currentPassword } }));
    account.value = null;
    toast("Your account is deleted.");
    route("/", true);
  };
  return (
    <Form action="Delete it for good" submit={submit}>
      <p>
        You give up your {credits(person.balance)} credits and whatever your bets go on to win. Your
        orders end, your keys stop working, and anyone can take your name.
      </p>
      <p>
        Your bets, comments and markets stay, under the name “Deleted account”. The admins answer
        any questions that you leave open.
      </p>
      <CurrentPasswordField value={currentPassword} onChange={setPassword} />
    </Form>
  );
}

export function Deletion({ person }: { person: Account }): JSX.Element {
  const lead = person.admin
    ? "To delete your account, first have another admin take away your admin rights."
    : "Deleting your account cannot be undone.";
  return (
    <Card title="Leaving" lead={lead}>
      {!person.admin && (
        <div class="chips">
          <DialogButton text="Delete my account" title={`Delete ${person.name}?`}>
            {() => <DeletionForm person={person} />}
          </DialogButton>
        </div>
      )}
    </Card>
  );
}
