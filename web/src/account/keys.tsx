import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { fromNow } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { ActionButton } from "../ui/action-button";
import { Await } from "../ui/await";
import { Card } from "../ui/card";
import { SelectField, TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { Notice } from "../ui/notice";

const SCOPES = [
  ["read", "Read only"],
  ["trade", "Read and trade"],
] as const;

interface ListProps {
  keys: Schema<"Key">[];
  joinedAt: number;
  onRevoked: (id: string) => void;
}

function KeyList({ keys, joinedAt, onRevoked }: ListProps): JSX.Element {
  const named = keys.map((key) => ({
    ...key,
    label: key.label || (key.createdAt === joinedAt ? "Made when you signed up" : "Unnamed key"),
  }));
  return (
    <ul class="pairs">
      {named.map(({ id, label, hint, scope, createdAt }) => (
        <li key={id}>
          <span>
            {label}
            <small>
              {SCOPES.find(([value]) => value === scope)?.[1] ?? "Acts for a platform’s users"} ·
              made {fromNow(createdAt)} · starts with {hint}
            </small>
          </span>
          <ActionButton
            label={`Revoke ${label}`}
            act={() => answer(api.DELETE("/v1/me/keys/{id}", at(id))).then(() => onRevoked(id))}
          >
            Revoke
          </ActionButton>
        </li>
      ))}
    </ul>
  );
}

export function Keys({ joinedAt }: { joinedAt: number }): JSX.Element {
  const keys = useLoad(() => answer(api.GET("/v1/me/keys")), []);
  const [label, setLabel] = useState("");
  const [scope, setScope] = useState<Schema<"Scope">>("read");
  const [fresh, setFresh] = useState<{ id: string; apiKey: string }>();
  const create = async (): Promise<void> => {
    setFresh(await answer(api.POST("/v1/me/keys", { body: { label, scope } })));
    setLabel("");
    keys.reload();
  };
  const onRevoked = (id: string): void => {
    setFresh((shown) => (shown?.id === id ? undefined : shown));
    keys.reload();
  };
  return (
    <Card
      title="API keys"
      lead={
        <>
          A key lets a bot or a script act as you. See the <a href="/v1/reference">API reference</a>
          .
        </>
      }
    >
      <Await loaded={keys}>
        {({ items }) => <KeyList keys={items} joinedAt={joinedAt} onRevoked={onRevoked} />}
      </Await>
      {fresh && (
        <Notice tone="good">
          Copy this key now. It is shown only once.
          <code>{fresh.apiKey}</code>
        </Notice>
      )}
      <Form action="Make a key" submit={create}>
        <div class="fields">
          <TextField
            label="What it is for"
            name="label"
            placeholder="My bot"
            value={label}
            onChange={setLabel}
          />
          <SelectField label="What it may do" options={SCOPES} value={scope} onChange={setScope} />
        </div>
      </Form>
    </Card>
  );
}
