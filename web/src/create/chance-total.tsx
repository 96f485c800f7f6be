import { sum } from "d3-array";
import type { JSX } from "preact";

import { exactPercent } from "../lib/format";

interface Props {
  chances: number[];
  onChange: (chances: number[]) => void;
}

/** Says when chances do not add up to 100%, and offers to scale them. */
export function ChanceTotal({ chances, onChange }: Props): JSX.Element | null {
  const total = sum(chances);
  if (Math.abs(total - 1) < 1e-9) return null;
  return (
    <p class="aside whole" role="status">
      These add up to {Math.abs(total - 1) < 0.0005 ? "not quite 100%" : exactPercent(total)}.{" "}
      {total > 0 && (
        <button
          type="button"
          class="link"
          onClick={() => onChange(chances.map((chance) => chance / total))}
        >
          Scale them to 100%
        </button>
      )}
    </p>
  );
}
