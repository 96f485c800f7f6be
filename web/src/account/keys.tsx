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

function KeyList({ keys, reload }: { keys: Schema<"Key">[]; reload: () => void }): JSX.Element {
  return (
    <ul class="pairs">
      {keys.map(({ id, label, scope, createdAt }) => (
        <li key={id}>
          <span>
            {label || "Unnamed key"}
            <small>
              {SCOPES.find(([value]) => value === scope)?.[1] ?? "Acts for a platform’s users"} ·
              made {fromNow(createdAt)}
            </small>
          </span>
          <ActionButton
            label={`Revoke ${label}`}
            act={() => answer(api.DELETE("/v1/me/keys/{id}", at(id))).then(reload)}
          >
            Revoke
          </ActionButton>
        </li>
      ))}
    </ul>
  );
}

export function Keys(): JSX.Element {
  const keys = useLoad(() => answer(api.GET("/v1/me/keys")), []);
  const [label, setLabel] = useState("");
  const [scope, setScope] = useState<Schema<"Scope">>("read");
  const [fresh, setFresh] = useState<string>();
  const create = async (): Promise<void> => {
    setFresh((await answer(api.POST("/v1/me/keys", { body: { label, scope } }))).apiKey);
    setLabel("");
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
      <Await loaded={keys}>{({ items }) => <KeyList keys={items} reload={keys.reload} />}</Await>
      {fresh && (
        <Notice tone="good">
          Copy this key now. It is shown only once.
          <code>{fresh}</code>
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
