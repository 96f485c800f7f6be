import type { ComponentChildren, JSX } from "preact";
import { useLocation } from "preact-iso/router";

import { useTitle } from "../lib/use-title";

interface Props {
  title: string;
  lead?: ComponentChildren;
  narrow?: boolean;
  children?: ComponentChildren;
}

export function Page({ title, lead, narrow, children }: Props): JSX.Element {
  useTitle(title);
  return (
    <div class={narrow ? "page narrow" : "page"}>
      <header class="page-head">
        <h1>{title}</h1>
        {lead && <p class="lead">{lead}</p>}
      </header>
      {children}
    </div>
  );
}

export function NavLink(props: { href: string; children: ComponentChildren }): JSX.Element {
  const { path } = useLocation();
  return (
    <a href={props.href} aria-current={path === props.href ? "page" : undefined}>
      {props.children}
    </a>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}
