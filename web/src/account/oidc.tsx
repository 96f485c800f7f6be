import type { ComponentChildren, JSX } from "preact";

import { answer, api } from "../api/client";
import { ActionButton } from "../ui/action-button";

const RETURN_ADDRESS = "lavex.oidcReturn";

/** The page from which this tab left for the provider. */
export function returnAddress(): URL {
  return new URL(sessionStorage.getItem(RETURN_ADDRESS) ?? "/", location.href);
}

/** Leaves for the OpenID Connect provider, which sends the browser back to `/oidc`. */
export function OidcButton(props: { class?: string; children: ComponentChildren }): JSX.Element {
  const leave = async (): Promise<void> => {
    const { url } = await answer(api.POST("/v1/oidc/authorizations"));
    if (location.pathname !== "/oidc") sessionStorage.setItem(RETURN_ADDRESS, location.href);
    location.assign(url);
  };
  return (
    <ActionButton class={props.class} act={leave}>
      {props.children}
    </ActionButton>
  );
}
