import { batch, computed, effect, signal, type ReadonlySignal } from "@preact/signals";

import { answer, api, at, Refusal } from "../api/client";
import { recoveries } from "../api/stream";
import type { Move, Schema } from "../api/types";
import { dragging } from "../lib/drag";
import { latestOnly } from "../lib/latest";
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
}

/** How long a drag must rest before the slip's costlier figures are asked for. */
const REST_MS = 150;
/** Of the stake, and of any price. */
const SLIPPAGE = 0.01;

/** The bet slip's state: a draft, and the server's quote for it, kept current. */
export class Desk {
  readonly draft = signal<Draft>();
  /** The latest quote. It lags the draft by one round trip. */
  readonly quote = signal<Quote>();
  /** The latest slip figures, which lag further in a drag. */
  readonly slip = signal<Schema<"Slip">>();
  readonly refusal = signal<Error>();
  /** Whether the market has changed since the draft was last touched. */
  readonly overtaken: ReadonlySignal<boolean>;
  /** Whether the quote is for this very draft. */
  readonly current: ReadonlySignal<boolean>;

  private readonly version: ReadonlySignal<number>;
  private readonly draftedAt = signal(0);
  private readonly quoting = latestOnly();

  constructor(private readonly live: LiveMarket) {
    this.version = computed(() => live.market.value.version);
    this.overtaken = computed(() => this.version.value > this.draftedAt.value);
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
      this.draftedAt.value = this.version.peek();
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
    const { draft, stake, version } = quote;
    try {
      const placed = await this.send(draft, {
        maxStake: stake,
        expectedVersion: version,
        detail: "full",
      }).catch((error: unknown) => {
        if (error instanceof Refusal && error.code === "versionConflict")
          return this.placeIfAlike(quote);
        throw error;
      });
      this.set(undefined);
      this.live.merge(placed);
      return placed;
    } catch (error) {
      this.live.reload();
      throw error;
    }
  }

  /** In a busy market no quote lasts until the press. A change too small to see is let through. */
  private async placeIfAlike({ draft, stake, indicators }: Quote): Promise<Schema<"BetAnswer">> {
    const fresh = await this.send(draft, { dryRun: true });
    const alike =
      Math.abs(fresh.stake - stake) <= SLIPPAGE * stake &&
      fresh.indicators.every(
        ({ probability = 0 }, index) =>
          Math.abs(probability - (indicators[index]?.probability ?? 0)) <= SLIPPAGE,
      );
    if (!alike) throw new Error("Someone else bet first. Check the new figures, and try again.");
    return this.send(draft, {
      maxStake: Number((stake * (1 + SLIPPAGE)).toFixed(6)),
      detail: "full",
    });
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
    const result = await this.send(draft, { dryRun: true, slip }).catch(
      (error: unknown) => error as Error,
    );
    if (subjectOf(draft) !== subjectOf(this.draft.peek())) return;
    batch(() => {
      const refused = result instanceof Error;
      this.refusal.value = refused ? result : undefined;
      this.quote.value = refused ? undefined : { ...result, draft };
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
