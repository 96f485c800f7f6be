import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api, at } from "../api/client";
import type { Account } from "../api/types";
import { TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { refreshAccount } from "./session";

export function RenameForm(props: { person: Account; onDone: () => void }): JSX.Element {
  const { person, onDone } = props;
  const [name, setName] = useState(person.name);
  const submit = async (): Promise<void> => {
    await answer(api.PATCH("/v1/accounts/{id}", { ...at(person.id), body: { name } }));
    refreshAccount();
    onDone();
  };
  return (
    <Form action="Save the name" submit={submit}>
      <TextField label="Name" name="name" required value={name} onChange={setName} />
      <p class="aside">
        Past bets and comments show the new name too, and anyone can take the old one.
        {person.hasPassword && " Signing in takes the new name."}
      </p>
    </Form>
  );
}
