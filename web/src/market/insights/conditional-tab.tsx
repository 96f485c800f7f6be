import type { JSX } from "preact";

import { Given } from "./given";
import { WhatIf } from "./what-if";

export function ConditionalTab(): JSX.Element {
  return (
    <>
      <Given />
      <WhatIf />
    </>
  );
}
