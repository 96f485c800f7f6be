import type { JSX } from "preact";

import type { Schema } from "../api/types";

/** A platform's user is told apart from others of the same name by their platform. */
export function fullName({ name, platform }: Schema<"Person">): string {
  return platform === undefined ? name : `${name} via ${platform}`;
}

export function PersonLink({ id, name, platform }: Schema<"Person">): JSX.Element {
  return (
    <a class="quiet" href={`/people/${id}`}>
      <b>{name}</b>
      {platform !== undefined && <span class="aside"> via {platform}</span>}
    </a>
  );
}
