import type { JSX } from "preact";

import { ActionButton } from "./action-button";
import { toast } from "./toasts";

export function CopyText({ text }: { text: string }): JSX.Element {
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  };
  return (
    <div class="inset copy-link">
      <code>{text}</code>
      {isSecureContext && <ActionButton act={copy}>Copy</ActionButton>}
    </div>
  );
}

/** A link to pass on. Its secret goes after the "#", which no server or proxy logs. */
export function CopyLink({ path, secret }: { path: string; secret: string }): JSX.Element {
  return <CopyText text={`${location.origin}${path}#${secret}`} />;
}
