import type { ComponentChildren, JSX } from "preact";

import { DialogButton } from "./dialog-button";
import { Form } from "./form";

interface Props {
  text: string;
  /** The dialog's title, and the text of the button that goes ahead. */
  action: string;
  act: () => Promise<unknown>;
  /** What will happen. */
  children: ComponentChildren;
}

/** A button for what cannot be undone. */
export function ConfirmButton({ text, action, act, children }: Props): JSX.Element {
  return (
    <DialogButton text={text} title={action}>
      {(close) => (
        <Form action={action} submit={() => act().then(close)}>
          <p>{children}</p>
        </Form>
      )}
    </DialogButton>
  );
}
