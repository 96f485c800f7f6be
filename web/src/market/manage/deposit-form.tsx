import type { ComponentChildren, JSX } from "preact";

import { refreshAccount } from "../../account/session";
import type { Schema } from "../../api/types";
import { credits } from "../../lib/format";
import { useConsent } from "../../lib/use-consent";
import { useLoad } from "../../lib/use-load";
import { isForPoints, unitOf } from "../../tournament/points";
import { Figure } from "../../ui/figures";
import { Form } from "../../ui/form";
import { useMarketContext } from "../context";
import { impactText } from "../price-impact";

interface Props {
  action: string;
  send: (guards: Schema<"DepositGuards">) => Promise<Schema<"DepositQuote">>;
  /** The deposit is quoted again when this changes. Undefined while there is nothing to quote. */
  terms: unknown;
  onDone: () => void;
  /** The note beside the deposit, where the usual one would be wrong. */
  payer?: string;
  children?: ComponentChildren;
}

/** A change that takes a deposit. It shows the deposit, and never pays more. */
export function DepositForm({ action, send, terms, onDone, payer, children }: Props): JSX.Element {
  const { live } = useMarketContext();
  const asked = JSON.stringify(terms);
  const quote = async () => {
    const { depositDue = 0, priceImpactAfter } = await send({ dryRun: true });
    return { asked, due: depositDue, impact: priceImpactAfter };
  };
  const { value, error, current, reload } = useLoad(terms === undefined ? undefined : quote, [
    asked,
    live.market.value.version,
  ]);
  const { agreed, accept } = useConsent(
    asked,
    value?.asked === asked ? value : undefined,
    (before, now) => now.due <= before.due,
  );
  const moved = accept && { accept, text: `The deposit is now ${credits(value?.due ?? 0)}.` };
  const submit = async (): Promise<void> => {
    await send({ maxDeposit: agreed?.due });
    live.reload();
    refreshAccount();
    onDone();
  };
  return (
    <Form
      action={action}
      submit={submit}
      disabled={!agreed && !(error && current)}
      dryRun={{ error, reload }}
      moved={moved}
    >
      {children}
      {value && !isForPoints(live.market.value) && (
        <dl class="lines">
          <Figure
            label="Deposit"
            note={
              payer ??
              (live.market.value.tournament
                ? "Paid by the tournament"
                : "Paid now; what is left comes back")
            }
          >
            {credits((agreed ?? value).due)}
          </Figure>
        </dl>
      )}
      {value?.impact && (
        <p class="aside">After this, {impactText(value.impact, unitOf(live.market.value))}.</p>
      )}
    </Form>
  );
}
