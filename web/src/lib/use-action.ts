import { useRef, useState } from "preact/hooks";

export interface Action {
  busy: boolean;
  error?: Error;
  run: (work: () => Promise<unknown>) => void;
}

/** A write that a person starts. A second press while it runs does nothing. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
    running.current = false;
  };
  return {
    ...state,
    run: (work) => {
      if (!running.current) void run(work);
    },
  };
}
