import { batch, computed, effect, signal, type ReadonlySignal } from "@preact/signals";

import { answer, api, at } from "../api/client";
import { isRefusal } from "../api/errors";
import { recoveries } from "../api/stream";
import type { Market, Move, Schema } from "../api/types";
import { dragging } from "../lib/drag";
import { latestOnly } from "../lib/latest";
import { isSameBet } from "./drift";
import type { LiveMarket } from "./live";

/** A bet that is being thought about. */
export interface Draft {
  move: Move;
  budget?: number;
  /** Set by a question's two buttons. The bet then goes that way as far as its budget pays. */
  side?: "up" | "down";
}

export interface Quote extends Schema<"BetAnswer"> {
  draft: Draft;
  /** The market as the page showed it when the quote was asked for. */
  from: Market;
}

/** How long a drag must rest before the slip's costlier figures are asked for. */
const REST_MS = 150;
/** Of the stake. */
const SLIPPAGE = 0.01;
/** How often a bet is sent while others keep getting in first. */
const SENDS_MAX = 8;

/** Whether someone who agreed to one quote has agreed to a later one of the same draft. */
export function covers(agreed: Quote, latest: Quote): boolean {
  return (
    latest.stake <= agreed.stake * (1 + SLIPPAGE) && isSameBet(agreed.from, agreed, latest.from)
  );
}

/** The bet slip's state: a draft, and the server's quote for it, kept current. */
export class Desk {
  readonly draft = signal<Draft>();
  /** The latest quote. It lags the draft by one round trip. */
  readonly quote = signal<Quote>();
  /** The latest slip figures, which lag further in a drag. */
  readonly slip = signal<Schema<"Slip">>();
  readonly refusal = signal<Error>();
  /** Whether the quote is for this very draft. */
  readonly current: ReadonlySignal<boolean>;

  private readonly version: ReadonlySignal<number>;
  private readonly quoting = latestOnly();

  constructor(private readonly live: LiveMarket) {
    this.version = computed(() => live.market.value.version);
    this.current = computed(() => {
      const quote = this.quote.value;
      return quote !== undefined && quote.draft === this.draft.value;
    });
  }

  /** Starts or changes the draft. A cap carries over, but a button's amount does not. */
  readonly propose = (move: Move): void => {
    const before = this.draft.peek();
    this.set({ move, budget: before?.side ? undefined : before?.budget });
  };

  set(draft: Draft | undefined): void {
    batch(() => {
      if (!draft || subjectOf(draft) !== subjectOf(this.draft.peek())) {
        this.quote.value = this.slip.value = undefined;
      }
      this.draft.value = draft;
      this.refusal.value = undefined;
    });
  }

  /** Quotes each change of the draft or the market, until the function returned is called. */
  follow(): () => void {
    return effect(() => {
      // Reading the version and the connection makes a change of either ask again.
      const [draft] = [this.draft.value, this.version.value, recoveries.value];
      if (!draft) return undefined;
      const inFull = (): void => {
        this.quoting(() => this.ask(draft, true));
      };
      if (dragging.peek()) this.quoting(() => this.ask(draft, false));
      const rest = setTimeout(inFull, dragging.peek() ? REST_MS : 0);
      return () => {
        clearTimeout(rest);
      };
    });
  }

  /** Places the bet that was quoted, or nothing. */
  async place(quote: Quote): Promise<Schema<"BetAnswer">> {
    try {
      const placed = await this.sendWhileSame(quote);
      this.set(undefined);
      this.live.merge(placed);
      return placed;
    } catch (error) {
      this.live.reload();
      throw error;
    }
  }

  /** In a busy market no quote lasts until the press. A change too small to see is let through. */
  private async sendWhileSame(quote: Quote): Promise<Schema<"BetAnswer">> {
    let [market, maxStake] = [quote.from, quote.stake];
    for (let sent = 0; sent < SENDS_MAX && isSameBet(quote.from, quote, market); sent++) {
      try {
        const guards = { maxStake, expectedVersion: market.version };
        return await this.send(quote.draft, { ...guards, detail: "full" });
      } catch (error) {
        if (isRefusal(error, "stakeTooHigh")) break;
        if (!isRefusal(error, "versionConflict")) throw error;
      }
      market = await answer(api.GET("/v1/markets/{id}", at(market.id)));
      maxStake = Number((quote.stake * (1 + SLIPPAGE)).toFixed(6));
    }
    throw new Error("Someone else bet first. Check the new figures, and try again.");
  }

  private async send(
    { move, budget }: Draft,
    options: Partial<Schema<"BetRequest">>,
  ): Promise<Schema<"BetAnswer">> {
    const body = { move, budget, ...options };
    const bet = await answer(
      api.POST("/v1/markets/{id}/bets", { ...at(this.live.market.peek().id), body }),
    );
    // For points nothing is staked, and the worst case takes the stake's place on the slip.
    return { ...bet, stake: bet.worstLoss ?? bet.stake };
  }

  private async ask(draft: Draft, slip: boolean): Promise<void> {
    const from = this.live.market.peek();
    const detail = slip ? "full" : undefined;
    const result = await this.send(draft, { dryRun: true, slip, detail }).catch(
      (error: unknown) => error as Error,
    );
    if (subjectOf(draft) !== subjectOf(this.draft.peek())) return;
    batch(() => {
      const refused = result instanceof Error;
      this.refusal.value = refused ? result : undefined;
      this.quote.value = refused ? undefined : { ...result, draft, from };
      if (refused || slip) this.slip.value = refused ? undefined : result.slip;
    });
  }
}

/** Quotes of drafts with the same subject can stand in for each other until the next arrives. */
function subjectOf(draft: Draft | undefined): string {
  if (!draft) return "";
  const { move, side } = draft;
  return [move.kind, questionOf(move), side, move.kind === "latent" && move.factor].join();
}

/** The one question that a move is about, if it is. */
export function questionOf(move: Move | undefined): string | undefined {
  if (move?.kind === "state") return move.indicators[0]?.questionId;
  return move && "questionId" in move ? move.questionId : undefined;
}
