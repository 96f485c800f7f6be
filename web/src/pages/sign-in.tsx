import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";
import { useEffect } from "preact/hooks";

import { accountId } from "../account/session";
import { SignedIn } from "../account/sign-in";

export function SignInPage(): JSX.Element {
  const { path, route } = useLocation();
  const signedIn = accountId.value !== undefined;
  useEffect(() => {
    if (signedIn) route("/", true);
  }, [signedIn]);
  return <SignedIn fresh={path === "/sign-up"}>{null}</SignedIn>;
}
