import type { JSX } from "preact";

import type { Schema } from "../api/types";

export function PersonLink({ id, name }: Schema<"Person">): JSX.Element {
  return (
    <a class="quiet" href={`/people/${id}`}>
      <b>{name}</b>
    </a>
  );
}
