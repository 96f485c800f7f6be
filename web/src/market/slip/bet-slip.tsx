import { ChevronUp, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { account, refreshAccount, requireAccount } from "../../account/session";
import { AlreadyDone, Unconfirmed } from "../../api/errors";
import type { Market, Schema } from "../../api/types";
import { mostOf, spanOf, spanText } from "../../forecast/shares";
import { credits } from "../../lib/format";
import { useAction } from "../../lib/use-action";
import { useConsent } from "../../lib/use-consent";
import { isForPoints, unitOf } from "../../tournament/points";
import { ActionNotice, MovedNotice } from "../../ui/action-notice";
import { useFieldError } from "../../ui/field-errors";
import { Failure, Notice } from "../../ui/notice";
import { toast, toastError } from "../../ui/toasts";
import { reportReadable } from "../../ui/validity";
import { useMarketContext, useFunds } from "../context";
import { buysShares, covers, type Draft, questionOf, type Quote } from "../quote";
import { LimitOrderLink } from "../orders";
import { AnswerPicker } from "./answer-picker";
import { Budget, HighStake } from "./budget";
import { Caveats } from "./caveats";
import { claimOf } from "./claim";
import { Prospects, Stakes } from "./figures";
import { postReasoning, Reasoning } from "./reasoning";
import { useEarlyPress } from "./use-early-press";
import { Winnings } from "./winnings";

function placedText(market: Market, shown: Quote, placed: Schema<"BetAnswer">): string {
  const { stake, version, sharesByAnswer, completeSets = 0 } = placed;
  const question = market.indicators.find((one) => one.questionId === questionOf(shown.draft.move));
  const parts = ["Bet placed."];
  if (question && sharesByAnswer) {
    const [span, most] = [
      spanOf(sharesByAnswer, question.answers),
      credits(mostOf(sharesByAnswer)),
    ];
    const wins = span ? `${most} if ${spanText(question.answers, span)}` : `up to ${most}`;
    parts.push(`${credits(stake)} ${unitOf(market)} wins ${wins}.`);
  } else if (!isForPoints(market)) {
    parts.push(`You staked ${credits(stake)} credits.`);
  }
  if (completeSets >= 0.005 && !isForPoints(market))
    parts.push(`With the shares that you held, ${credits(completeSets)} was certain, and is paid.`);
  if (version > shown.version + 1) parts.push("The market had moved a little.");
  return parts.join(" ");
}

function PlaceButton({ draft }: { draft: Draft }): JSX.Element {
  const { live, quoter } = useMarketContext();
  const funds = useFunds();
  const [reasoning, setReasoning] = useState("");
  const placing = useAction();
  const [tried, setTried] = useState<Draft>();
  const quote = quoter.current.value ? quoter.quote.value : undefined;
  const { accept } = useConsent(quoter.chosen.value, quote, covers, {
    followsGains: draft.move.kind === "buy",
  });
  const short = quote !== undefined && quote.stake > (funds ?? Infinity);
  const send = async (shown: Quote): Promise<void> => {
    try {
      const placed = await quoter.place(shown);
      const market = live.market.peek();
      toast(placedText(market, shown, placed));
      void postReasoning(market.id, placed.version, reasoning);
    } catch (error) {
      if (!(error instanceof AlreadyDone)) throw error;
      quoter.set(undefined);
      toastError(error);
    }
    refreshAccount();
  };
  const place = (shown: Quote): void => {
    if (short || accept) return;
    setTried(draft);
    placing.run(() => send(shown));
  };
  const early = useEarlyPress(place);
  const press = ({ currentTarget }: { currentTarget: Element }): void => {
    if (placing.busy || !reportReadable(currentTarget) || !requireAccount()) return;
    if (quote) place(quote);
    else early.press(draft);
  };
  const lacksAmount = draft.move.kind === "buy" && draft.move.amount === 0;
  // While a bet is in doubt, a new quote may differ, or be refused, because of that very bet.
  const inDoubt = placing.busy || placing.error instanceof Unconfirmed;
  const refusal = inDoubt ? undefined : quoter.refusal.value;
  const decision = useRef<HTMLDivElement>(null);
  // The button keeps the reason too, since on a phone the slip can cover the field.
  useFieldError(decision, refusal);
  return (
    <>
      <Reasoning value={reasoning} onChange={setReasoning} />
      <div class="stack decision" ref={decision}>
        {accept && !inDoubt && <MovedNotice text="Read the slip again." accept={accept} />}
        {early.unread && quote && !accept && tried !== draft && (
          <Notice tone="warn">
            Not placed yet: the figures came after you pressed. Check them, and press again.
          </Notice>
        )}
        {refusal ? (
          <Failure error={new Error(`Not placed. ${refusal.message}`)} />
        ) : (
          (inDoubt || tried === draft) && <ActionNotice action={placing} failed="Not placed." />
        )}
        <button
          id="place-bet"
          type="button"
          class="button primary large"
          disabled={lacksAmount || Boolean(quoter.refusal.value) || short || accept !== undefined}
          data-quoted={String(quote !== undefined)}
          aria-busy={placing.busy || early.waiting}
          onClick={press}
        >
          {account.value ? "Place bet" : "Sign in to bet"}
        </button>
      </div>
    </>
  );
}

function ClaimText({ draft }: { draft: Draft }): JSX.Element {
  const { live, quoter } = useMarketContext();
  const quotes = { quote: quoter.quote.value, stopped: quoter.stopped.value };
  const { headline, detail } = claimOf(live.market.value, draft, quotes);
  return (
    <div class="claim">
      <p>{headline}</p>
      <p class="aside">{detail}</p>
    </div>
  );
}

function OpenSlip({ draft }: { draft: Draft }): JSX.Element {
  const { live, quoter } = useMarketContext();
  const { move, span } = draft;
  const bought = buysShares(move)
    ? live.market.value.indicators.find(({ questionId }) => questionId === questionOf(move))
    : undefined;
  const [unfolded, setUnfolded] = useState(false);
  const discard = (): void => {
    quoter.set(undefined);
  };
  // Its column may have been scrolled down to a long position.
  useEffect(() => {
    document.getElementById("slip")?.parentElement?.scrollTo(0, 0);
  }, [move.kind, questionOf(move)]);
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
      onKeyDown={({ key, target }) => {
        if (key === "Escape" && !(target as Element).closest("dialog")) discard();
        if (key === "Enter" && (target as Element).matches(".budget input"))
          document.getElementById("place-bet")?.click();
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
      {bought && span && <AnswerPicker indicator={bought} span={span} />}
      <Budget draft={draft} />
      {bought ? <Winnings indicator={bought} draft={draft} /> : <Stakes />}
      <Caveats />
      <HighStake draft={draft} />
      {!bought && <Prospects />}
      {bought?.answers.kind === "yesNo" && move.kind === "buy" && <LimitOrderLink move={move} />}
      <PlaceButton draft={draft} />
    </section>
  );
}

export function BetSlip({ idle }: { idle: JSX.Element }): JSX.Element {
  const draft = useMarketContext().quoter.draft.value;
  return draft ? <OpenSlip draft={draft} /> : idle;
}

/** Waits a moment, since the slip may only just have been asked for. */
export function focusSlip(): void {
  setTimeout(() => document.getElementById("slip")?.focus({ preventScroll: true }));
}
