/**
 * Whether every field that a press depends on could be read. If not, it shows the first that could
 * not. Those are the fields of the pressed element's form, and those around it that have no form.
 */
export function reportReadable(pressed: Element): boolean {
  const form = pressed.closest("form");
  const inputs = (pressed.closest("dialog") ?? document).querySelectorAll("input");
  const unread = [...inputs].find(
    ({ form: owner, validity }) =>
      (owner === null || owner === form) && !validity.valid && !validity.valueMissing,
  );
  return unread?.reportValidity() ?? true;
}

/** The browser cannot point at an invalid field that is folded away. */
export function unfold({ currentTarget }: { currentTarget: Element }): void {
  currentTarget.closest("details")?.setAttribute("open", "");
}
