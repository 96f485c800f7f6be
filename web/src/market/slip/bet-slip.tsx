import { ChevronUp, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { account, refreshAccount, requireAccount } from "../../account/session";
import { AlreadyDone, Unconfirmed } from "../../api/errors";
import { credits } from "../../lib/format";
import { useAction } from "../../lib/use-action";
import { useConsent } from "../../lib/use-consent";
import { isForPoints } from "../../tournament/points";
import { ActionNotice, MovedNotice } from "../../ui/action-notice";
import { Failure } from "../../ui/notice";
import { toast, toastError } from "../../ui/toasts";
import { reportReadable } from "../../ui/validity";
import { useFloor, useFunds } from "../context";
import { covers, type Draft, type Quote } from "../desk";
import { Budget, HighStake } from "./budget";
import { claimOf } from "./claim";
import { Prospects, Stakes } from "./figures";
import { postReasoning, Reasoning } from "./reasoning";

function PlaceButton({ draft }: { draft: Draft }): JSX.Element {
  const { live, desk } = useFloor();
  const funds = useFunds();
  const [reasoning, setReasoning] = useState("");
  const placing = useAction();
  const [tried, setTried] = useState<Draft>();
  const quote = desk.quote.value;
  const { accept } = useConsent(draft, desk.current.value ? quote : undefined, covers);
  const short = quote !== undefined && quote.stake > (funds ?? Infinity);
  const send = async (shown: Quote): Promise<void> => {
    try {
      const { stake, version } = await desk.place(shown);
      const market = live.market.peek();
      const moved = version > shown.version + 1 ? " The market had moved a little." : "";
      const staked = isForPoints(market) ? "" : ` You staked ${credits(stake)} credits.`;
      toast(`Bet placed.${staked}${moved}`);
      void postReasoning(market.id, version, reasoning);
    } catch (error) {
      if (!(error instanceof AlreadyDone)) throw error;
      desk.set(undefined);
      toastError(error);
    }
    refreshAccount();
  };
  const place = ({ currentTarget }: { currentTarget: Element }): void => {
    if (!quote || !desk.current.value) return;
    if (!reportReadable(currentTarget) || !requireAccount()) return;
    setTried(draft);
    placing.run(() => send(quote));
  };
  // While a bet is in doubt, a new quote may differ, or be refused, because of that very bet.
  const inDoubt = placing.busy || placing.error instanceof Unconfirmed;
  const refusal = inDoubt ? undefined : desk.refusal.value;
  return (
    <>
      <Reasoning value={reasoning} onChange={setReasoning} />
      <div class="stack decision">
        {accept && !inDoubt && <MovedNotice text="Read the slip again." accept={accept} />}
        {refusal ? (
          <Failure error={new Error(`Not placed. ${refusal.message}`)} />
        ) : (
          (inDoubt || tried === draft) && <ActionNotice action={placing} failed="Not placed." />
        )}
        <button
          type="button"
          class="button primary large"
          disabled={!quote || short || accept !== undefined}
          aria-disabled={!desk.current.value}
          aria-busy={placing.busy}
          onClick={place}
        >
          {account.value ? "Place bet" : "Sign in to bet"}
        </button>
      </div>
    </>
  );
}

function ClaimText({ draft }: { draft: Draft }): JSX.Element {
  const { live, desk } = useFloor();
  const { headline, detail } = claimOf(live.market.value, draft, desk.quote.value);
  return (
    <div class="claim">
      <p>{headline}</p>
      <p class="aside">{detail}</p>
    </div>
  );
}

function OpenSlip({ draft }: { draft: Draft }): JSX.Element {
  const { desk } = useFloor();
  const [unfolded, setUnfolded] = useState(false);
  const discard = (): void => {
    desk.set(undefined);
  };
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    return () => {
      if (document.activeElement === document.body) opener?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <section
      id="slip"
      class={unfolded ? "card slip unfolded" : "card slip"}
      aria-label="Your bet"
      tabIndex={-1}
      onKeyDown={({ key }) => {
        if (key === "Escape") discard();
      }}
    >
      <header>
        <h2>Your bet</h2>
        <button
          type="button"
          class="link unfold"
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          Details <ChevronUp size={15} />
        </button>
        <button type="button" class="icon-button" aria-label="Discard this bet" onClick={discard}>
          <X size={18} />
        </button>
      </header>
      <ClaimText draft={draft} />
      <Budget draft={draft} />
      <Stakes />
      <HighStake draft={draft} />
      <Prospects draft={draft} />
      <PlaceButton draft={draft} />
    </section>
  );
}

export function BetSlip({ idle }: { idle: JSX.Element }): JSX.Element {
  const draft = useFloor().desk.draft.value;
  return draft ? <OpenSlip draft={draft} /> : idle;
}

/** Waits a moment, since the slip may only just have been asked for. */
export function focusSlip(): void {
  setTimeout(() => document.getElementById("slip")?.focus({ preventScroll: true }));
}
