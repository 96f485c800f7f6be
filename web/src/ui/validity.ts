/**
 * Whether pressing one element depends on a field. It does on the fields of its own form, and on
 * those around it that have no form.
 */
export function belongTogether(pressed: Element, field: Element): boolean {
  const form = field.closest("form");
  return form
    ? form === pressed.closest("form")
    : field.closest("dialog") === pressed.closest("dialog");
}

/** Whether every field that a press depends on could be read. If not, it shows the first that could not. */
export function reportReadable(pressed: Element): boolean {
  const unread = [...document.querySelectorAll("input")].find(
    (input) =>
      belongTogether(pressed, input) && !input.validity.valid && !input.validity.valueMissing,
  );
  return unread?.reportValidity() ?? true;
}

/** The browser cannot point at an invalid field that is folded away. */
export function unfold({ currentTarget }: { currentTarget: Element }): void {
  currentTarget.closest("details")?.setAttribute("open", "");
}
