import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

import { useWidth } from "../lib/use-width";

/** A text cut to a few lines, with a button for the rest if there is any. */
export function Clamped({ text }: { text: string }): JSX.Element {
  const [element, width] = useWidth();
  const [whole, setWhole] = useState(false);
  const [cut, setCut] = useState(false);
  useLayoutEffect(() => {
    const { scrollHeight = 0, clientHeight = 0 } = element.current ?? {};
    setCut(scrollHeight > clientHeight + 2);
  }, [text, width, whole]);
  return (
    <div>
      <div ref={element} class={whole ? "lead prose" : "lead prose clamped"}>
        {text}
      </div>
      {(cut || whole) && (
        <button type="button" class="link" aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? "Less" : "More"}
        </button>
      )}
    </div>
  );
}
