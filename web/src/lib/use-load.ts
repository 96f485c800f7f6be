import { useEffect, useState } from "preact/hooks";

import { recoveries } from "../api/stream";
import { latestOnly } from "./latest";

export interface Loaded<T> {
  /** The last answer, kept while the next one loads so that nothing flickers. */
  value?: T;
  error?: Error;
  reload: () => void;
}

/** Loads whenever `inputs` change, one request at a time. A `load` of undefined clears it. */
export function useLoad<T>(
  load: (() => Promise<T>) | undefined,
  inputs: readonly unknown[],
): Loaded<T> {
  const [result, setResult] = useState<{ value?: T; error?: Error }>({});
  const [attempt, setAttempt] = useState(0);
  const [run] = useState(latestOnly);
  useEffect(() => {
    run(async () => {
      try {
        setResult({ value: await load?.() });
      } catch (error) {
        setResult({ error: error as Error });
      }
    });
  }, [...inputs, attempt, recoveries.value]);
  return {
    ...result,
    reload: () => {
      setAttempt((before) => before + 1);
    },
  };
}
