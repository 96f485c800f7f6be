import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { count } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { ActionButton } from "../ui/action-button";
import { Await } from "../ui/await";
import { CopyText } from "../ui/copy-link";
import { TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { Notice } from "../ui/notice";

const PATH = "/v1/accounts/{id}/webhook";

function Progress({ failure, deliveredThrough, lastSequence }: Schema<"Webhook">): JSX.Element {
  const behind = lastSequence - deliveredThrough;
  const waiting = behind > 0 ? `It is ${count(behind, "event")} behind.` : "It is up to date.";
  if (failure === undefined) return <Notice tone="good">{waiting}</Notice>;
  return (
    <Notice tone="warn">
      {failure}. {waiting} The server keeps trying.
    </Notice>
  );
}

function WebhookForm(props: {
  id: string;
  webhook?: Schema<"Webhook">;
  onRemoved: () => void;
}): JSX.Element {
  const { id, webhook } = props;
  const [url, setUrl] = useState(webhook?.url ?? "");
  const [secret, setSecret] = useState<string>();
  const submit = async (): Promise<void> => {
    setSecret((await answer(api.POST(PATH, { ...at(id), body: { url: url.trim() } }))).secret);
  };
  if (secret !== undefined) {
    return (
      <div class="stack">
        <p class="aside">
          Give the receiver this secret, to check signatures with. It is shown only once.
        </p>
        <CopyText text={secret} />
      </div>
    );
  }
  return (
    <div class="stack">
      {webhook && <Progress {...webhook} />}
      <Form action={webhook ? "Save, with a new secret" : "Set the webhook"} submit={submit}>
        <TextField
          required
          label="Address"
          name="url"
          hint="It is sent every change of a market that this account can see, and of its own and its users’ balances."
          value={url}
          onChange={setUrl}
        />
      </Form>
      {webhook && (
        <ActionButton act={() => answer(api.DELETE(PATH, at(id))).then(props.onRemoved)}>
          Remove it, and drop what is unsent
        </ActionButton>
      )}
    </div>
  );
}

export function WebhookSettings(props: { id: string; onRemoved: () => void }): JSX.Element {
  const loaded = useLoad(() => answer(api.GET(PATH, at(props.id))), [props.id]);
  return (
    <Await loaded={loaded}>{({ webhook }) => <WebhookForm {...props} webhook={webhook} />}</Await>
  );
}
