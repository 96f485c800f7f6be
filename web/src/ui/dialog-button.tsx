import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import { Dialog } from "./dialog";

interface Props {
  text: string;
  title?: string;
  class?: string;
  children: (close: () => void) => ComponentChildren;
}

export function DialogButton(props: Props): JSX.Element {
  const [open, setOpen] = useState(false);
  const close = (): void => {
    setOpen(false);
  };
  return (
    <>
      <button type="button" class={props.class ?? "button small"} onClick={() => setOpen(true)}>
        {props.text}
      </button>
      {open && (
        <Dialog title={props.title ?? props.text} onClose={close}>
          {props.children(close)}
        </Dialog>
      )}
    </>
  );
}
