import { ChevronUp, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { account, refreshAccount, requireAccount } from "../../account/session";
import { credits } from "../../lib/format";
import { useAction } from "../../lib/use-action";
import { isForPoints } from "../../tournament/points";
import { Failure, Notice } from "../../ui/notice";
import { toast } from "../../ui/toasts";
import { useFloor, useFunds } from "../context";
import type { Draft } from "../desk";
import { Budget, HighStake } from "./budget";
import { claimOf } from "./claim";
import { Prospects, Stakes } from "./figures";
import { postReasoning, Reasoning } from "./reasoning";

function PlaceButton({ draft }: { draft: Draft }): JSX.Element {
  const { live, desk } = useFloor();
  const funds = useFunds();
  const [reasoning, setReasoning] = useState("");
  const { busy, error, run } = useAction();
  const [tried, setTried] = useState<Draft>();
  const quote = desk.quote.value;
  const short = quote !== undefined && quote.stake > (funds ?? Infinity);
  const place = (): void => {
    if (!quote || !desk.current.value || !requireAccount()) return;
    setTried(draft);
    run(async () => {
      const { stake, version } = await desk.place(quote);
      const market = live.market.peek();
      const moved = version > quote.version + 1 ? " The market had moved a little." : "";
      const staked = isForPoints(market) ? "" : ` You staked ${credits(stake)} credits.`;
      toast(`Bet placed.${staked}${moved}`);
      refreshAccount();
      await postReasoning(market.id, version, reasoning);
    });
  };
  const refusal = desk.refusal.value ?? (tried === draft ? error : undefined);
  return (
    <>
      <Reasoning value={reasoning} onChange={setReasoning} />
      <div class="stack decision">
        {desk.overtaken.value && quote && !busy && (
          <Notice tone="warn">
            The market moved while you were deciding. These figures are the new ones.
          </Notice>
        )}
        <Failure error={refusal && new Error(`Not placed. ${refusal.message}`)} />
        <button
          type="button"
          class="button primary large"
          disabled={!quote || short}
          aria-disabled={!desk.current.value}
          aria-busy={busy}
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
