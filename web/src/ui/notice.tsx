import { CircleAlert, CircleCheck, Info } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

const ICONS = { info: Info, good: CircleCheck, warn: CircleAlert, bad: CircleAlert };

interface Props {
  tone: keyof typeof ICONS;
  children: ComponentChildren;
}

export function Notice({ tone, children }: Props): JSX.Element {
  const Icon = ICONS[tone];
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon size={17} />
      <div>{children}</div>
    </div>
  );
}

export function Failure({ error }: { error: Error | undefined }): JSX.Element | null {
  return error ? <Notice tone="bad">{error.message}</Notice> : null;
}
