import { useRef, useState } from "preact/hooks";

export interface Action {
  busy: boolean;
  error?: Error;
  run: (work: () => Promise<unknown>) => void;
  /** Runs the last work again, with the figures that it had then. */
  repeat: () => void;
}

/** A write that a person starts. A second press while it runs does nothing. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);
  const last = useRef<() => Promise<unknown>>(undefined);
  const run = async (work: (() => Promise<unknown>) | undefined): Promise<void> => {
    if (running.current || !work) return;
    running.current = true;
    last.current = work;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
    running.current = false;
  };
  return { ...state, run: (work) => void run(work), repeat: () => void run(last.current) };
}
