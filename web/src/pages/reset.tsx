import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";

import { NewPasswordField } from "../account/fields";
import { signedIn } from "../account/session";
import { answer, api } from "../api/client";
import { useFragment } from "../lib/use-fragment";
import { Form } from "../ui/form";
import { Page } from "../ui/page";

export function ResetPage(): JSX.Element {
  const { route } = useLocation();
  const token = useFragment();
  const [password, setPassword] = useState("");
  const submit = async (): Promise<void> => {
    const body = { token, password };
    const { name } = await answer(api.POST("/v1/password-resets", { body }));
    signedIn(await answer(api.POST("/v1/session", { body: { name, password } })));
    route("/account", true);
  };
  return (
    <Page narrow title="Choose a new password">
      <div class="card sign-in">
        <Form key={token} action="Save and sign in" submit={submit}>
          <NewPasswordField value={password} onChange={setPassword} />
        </Form>
        <p class="aside">This signs you out everywhere else, and revokes your API keys.</p>
      </div>
    </Page>
  );
}
