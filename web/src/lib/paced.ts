/** Passes calls on to `work`: `burst` of them at once, then one per `gapMs`. The last always is. */
export function paced(work: () => void, gapMs: number, burst: number): () => void {
  let dueAt = 0;
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    dueAt = Math.max(dueAt, Date.now() - burst * gapMs) + gapMs;
    setTimeout(() => {
      waiting = false;
      work();
    }, dueAt - Date.now());
  };
}
