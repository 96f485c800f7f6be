import type { ComponentChildren, JSX } from "preact";

interface Props {
  title: string;
  lead?: ComponentChildren;
  /** Controls beside the title. */
  tools?: ComponentChildren;
  class?: string;
  children?: ComponentChildren;
}

export function Card(props: Props): JSX.Element {
  return (
    <section class={`card ${props.class ?? ""}`} aria-label={props.title}>
      <header class="card-head">
        <div>
          <h2>{props.title}</h2>
          {props.lead && <p class="lead">{props.lead}</p>}
        </div>
        {props.tools}
      </header>
      {props.children}
    </section>
  );
}
