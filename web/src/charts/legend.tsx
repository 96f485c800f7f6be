import type { JSX } from "preact";

export function Legend(props: { entries: (readonly [tone: string, text: string])[] }): JSX.Element {
  return (
    <ul class="legend">
      {props.entries.map(([tone, text]) => (
        <li key={tone} class={tone}>
          {text}
        </li>
      ))}
    </ul>
  );
}
