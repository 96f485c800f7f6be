import type { JSX } from "preact";

/** The server's own account of what a figure counts and leaves out. */
export function Counted({ sentences }: { sentences: string[] }): JSX.Element {
  return (
    <div class="inset stack">
      <h3>What is counted</h3>
      <ul class="aside bullets">
        {sentences.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    </div>
  );
}
