import { useEffect, useState } from "preact/hooks";

import { recoveries } from "../api/stream";
import { latestOnly } from "./latest";

export interface Loaded<T> {
  /** The last answer, kept while the next one loads so that nothing flickers. */
  value?: T;
  error?: Error;
  /** Whether the value or error is that of the present inputs. */
  current: boolean;
  reload: () => void;
}

/** Loads whenever `inputs` change, one request at a time. A `load` of undefined clears it. */
export function useLoad<T>(
  load: (() => Promise<T>) | undefined,
  inputs: readonly unknown[],
): Loaded<T> {
  const [result, setResult] = useState<{ value?: T; error?: Error; of?: typeof inputs }>({});
  const [attempt, setAttempt] = useState(0);
  const [run] = useState(latestOnly);
  useEffect(() => {
    run(async () => {
      try {
        setResult({ value: await load?.(), of: inputs });
      } catch (error) {
        setResult({ error: error as Error, of: inputs });
      }
    });
  }, [...inputs, attempt, recoveries.value]);
  return {
    value: result.value,
    error: result.error,
    current: result.of?.every((input, index) => Object.is(input, inputs[index])) ?? false,
    reload: () => {
      setAttempt((before) => before + 1);
    },
  };
}
