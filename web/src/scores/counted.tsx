import type { JSX } from "preact";

/** The server's own account of what a figure counts and leaves out. */
export function Counted({ sentences }: { sentences: string[] }): JSX.Element {
  return (
    <details>
      <summary>What is counted</summary>
      <ul class="aside bullets">
        {sentences.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    </details>
  );
}
