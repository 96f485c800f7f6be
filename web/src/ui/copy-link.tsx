import type { JSX } from "preact";

import { ActionButton } from "./action-button";
import { toast } from "./toasts";

/** A link to pass on. Its secret goes after the "#", which no server or proxy logs. */
export function CopyLink({ path, secret }: { path: string; secret: string }): JSX.Element {
  const link = `${location.origin}${path}#${secret}`;
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(link);
    toast("Copied.");
  };
  return (
    <div class="inset copy-link">
      <code>{link}</code>
      {isSecureContext && <ActionButton act={copy}>Copy</ActionButton>}
    </div>
  );
}
