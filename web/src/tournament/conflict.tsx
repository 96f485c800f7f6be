import type { JSX } from "preact";

import { accountId } from "../account/session";
import { useMarket } from "../market/context";
import { Notice } from "../ui/notice";

/** Warns a member whose wins in this market the standings will leave out. */
export function ConflictNotice(): JSX.Element | null {
  const { creator, indicators, status } = useMarket();
  const me = accountId.value;
  if (me === undefined || me === creator.id || status !== "open") return null;
  // Whoever mirrors a question has no say in its answer.
  const written = indicators.find(({ creatorId, source }) => creatorId === me && !source);
  const judged = written ?? indicators.find(({ resolverId }) => resolverId === me);
  if (!judged) return null;
  return (
    <Notice tone="warn">
      You {written ? "wrote" : "answered"} “{judged.title}”, so a win of yours in this market will
      not count in the standings. A loss will.
    </Notice>
  );
}
