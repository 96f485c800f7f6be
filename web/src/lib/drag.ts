import { signal } from "@preact/signals";

/** True while a pointer holds a handle. Work that the eye does not follow waits for its release. */
export const dragging = signal(false);

export interface Offset {
  dx: number;
  dy: number;
}

/** Follows the pointer that was just pressed, and reports how far it has gone in pixels. */
export function followPointer(press: PointerEvent, onMove: (offset: Offset) => void): void {
  if (press.button !== 0 || dragging.peek()) return;
  press.stopPropagation();
  const handle = press.currentTarget as HTMLElement;
  const ended = new AbortController();
  const options = { signal: ended.signal };
  const move = (event: PointerEvent): void => {
    if (event.pointerId !== press.pointerId) return;
    onMove({ dx: event.clientX - press.clientX, dy: event.clientY - press.clientY });
  };
  const end = (event: PointerEvent): void => {
    if (event.pointerId !== press.pointerId) return;
    ended.abort();
    dragging.value = false;
  };
  handle.setPointerCapture(press.pointerId);
  // On the window, since an update from the server may remove the handle in mid-drag.
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", end, options);
  addEventListener("pointercancel", end, options);
  dragging.value = true;
}
