/**
 * Runs jobs one at a time. A job handed in while another runs replaces whichever was waiting, so
 * a fast pointer never builds a queue of stale requests.
 */
export function latestOnly(): (job: () => Promise<void>) => void {
  let waiting: (() => Promise<void>) | undefined;
  let running = false;
  const runNext = (): void => {
    const job = waiting;
    waiting = undefined;
    running = job !== undefined;
    if (job) void job().finally(runNext);
  };
  return (job) => {
    waiting = job;
    if (!running) runNext();
  };
}
