import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";

import { NewPasswordField } from "../account/security";
import { signedIn } from "../account/session";
import { answer, api } from "../api/client";
import { Form } from "../ui/form";
import { Page } from "../ui/page";

export function ResetPage(): JSX.Element {
  const { route } = useLocation();
  const [password, setPassword] = useState("");
  const submit = async (): Promise<void> => {
    const body = { token: location.hash.slice(1), password };
    const { name } = await answer(api.POST("/v1/password-resets", { body }));
    signedIn(await answer(api.POST("/v1/session", { body: { name, password } })));
    route("/account", true);
  };
  return (
    <Page narrow title="Choose a new password">
      <div class="card sign-in">
        <Form action="Save and sign in" submit={submit}>
          <NewPasswordField value={password} onChange={setPassword} />
        </Form>
        <p class="aside">This signs you out everywhere else, and revokes your API keys.</p>
      </div>
    </Page>
  );
}
