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

interface LinkProps {
  href: string;
  /** Keeps it marked on the pages below its address. */
  section?: boolean;
  children: ComponentChildren;
}

export function NavLink(props: LinkProps): JSX.Element {
  const { path } = useLocation();
  const current = path === props.href || (props.section && path.startsWith(`${props.href}/`));
  return (
    <a href={props.href} aria-current={current ? "page" : undefined}>
      {props.children}
    </a>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}
