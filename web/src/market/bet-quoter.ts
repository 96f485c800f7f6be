import { batch, computed, effect, signal, type ReadonlySignal } from "@preact/signals";

import { answer, api, at } from "../api/client";
import { isRefusal } from "../api/errors";
import { recoveries } from "../api/stream";
import type { Indicator, Move, Schema } from "../api/types";
import { carriedWeights, shownScenarios } from "../forecast/latent";
import { answerOf, type Span } from "../forecast/shares";
import { dragging } from "../lib/drag";
import { latestOnly } from "../lib/latest";
import { isSameBet } from "./drift";
import type { LiveMarket } from "./live";
import {
  buysShares,
  type Draft,
  maxStakeOf,
  minSharesOf,
  type Quote,
  stopsShort,
  subjectOf,
} from "./quote";

export const AMOUNT_DEFAULT = 20;

/** How long a drag must rest before the slip's costlier figures are asked for. */
const REST_MS = 150;
/** How often a bet is sent while others keep getting in first. */
const SENDS_MAX = 8;

const BEATEN = "Someone else bet first. Check the new figures, and try again.";

/** The bet slip's state: a draft, and the server's quote for it, kept current. */
export class BetQuoter {
  readonly draft = signal<Draft>();
  /** The draft as the person last set it. `draft` follows the market's scenarios from there. */
  readonly chosen = signal<Draft>();
  /** The latest quote. It lags the draft by one round trip. */
  readonly quote = signal<Quote>();
  /** The latest slip figures, which lag further in a drag. */
  readonly slip = signal<Schema<"Slip">>();
  readonly refusal = signal<Error>();
  /** Whether the quote is for this very draft. */
  readonly current: ReadonlySignal<boolean>;
  /** The quote, if a cap or a limit stops it short of the draft's aim. */
  readonly stopped: ReadonlySignal<Quote | undefined>;

  /** Changes with the prices, and with the wording. */
  private readonly version: ReadonlySignal<string>;
  private readonly quoting = latestOnly();

  constructor(private readonly live: LiveMarket) {
    this.version = computed(() => [live.market.value.version, live.market.value.edition].join());
    this.current = computed(() => {
      const quote = this.quote.value;
      return quote !== undefined && quote.draft === this.draft.value;
    });
    this.stopped = computed(() => {
      const quote = this.quote.value;
      return quote && stopsShort(quote) ? quote : undefined;
    });
  }

  /** Starts or changes the draft. A cap carries over. */
  readonly propose = (move: Move): void => {
    this.set({ move, budget: this.draft.peek()?.budget });
  };

  /** Starts or changes a purchase. Its amount carries over. */
  buy({ questionId, answers }: Indicator, span: Span): void {
    const before = this.draft.peek()?.move;
    const amount = before?.kind === "buy" ? before.amount : AMOUNT_DEFAULT;
    this.set({ move: { kind: "buy", questionId, answer: answerOf(answers, span), amount }, span });
  }

  set(draft: Draft | undefined): void {
    batch(() => {
      if (!draft || subjectOf(draft) !== subjectOf(this.draft.peek())) {
        this.quote.value = this.slip.value = undefined;
      }
      this.chosen.value = this.draft.value = draft;
      this.refusal.value = undefined;
    });
  }

  /** Quotes each change of the draft or the market, until the function returned is called. */
  follow(): () => void {
    let scenarios = this.live.market.peek().latent.classes;
    return effect(() => {
      const before = scenarios;
      scenarios = this.live.market.peek().latent.classes;
      this.carryWeights(before, scenarios);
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
      const placed = await (quote.draft.move.kind === "buy"
        ? this.sendPurchase(quote)
        : this.sendWhileSame(quote));
      this.set(undefined);
      this.live.merge(placed);
      return placed;
    } catch (error) {
      this.live.reload();
      throw error;
    }
  }

  /** A weights move lists the scenarios shown, which someone else's bet can change. */
  private carryWeights(before: Schema<"Scenario">[] = [], now: Schema<"Scenario">[] = []): void {
    const draft = this.draft.peek();
    const shown = (all: typeof now): string =>
      String(shownScenarios(all).map(({ index }) => index));
    if (draft?.move.kind !== "weights" || shown(before) === shown(now)) return;
    const weights = carriedWeights(draft.move.weights, before, now);
    this.draft.value = { ...draft, move: { kind: "weights", weights } };
  }

  /** Other bets cannot turn a purchase around, so only what it wins has to hold. */
  private async sendPurchase(quote: Quote): Promise<Schema<"BetAnswer">> {
    const guards = { minShares: minSharesOf(quote), maxStake: maxStakeOf(quote) };
    try {
      return await this.send(quote.draft, { ...guards, detail: "full" });
    } catch (error) {
      const beaten = isRefusal(error, "sharesTooFew") || isRefusal(error, "stakeTooHigh");
      throw beaten ? new Error(BEATEN) : error;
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
      maxStake = maxStakeOf(quote);
    }
    throw new Error(BEATEN);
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

  /** Undefined while a purchase has no amount. */
  private async quoteFor(draft: Draft, inFull: boolean): Promise<Quote | undefined> {
    const { move, budget } = draft;
    if (move.kind === "buy" && move.amount === 0) return undefined;
    const from = this.live.market.peek();
    // Under a cap the sliders show what is reached, which takes the full detail.
    const detail = inFull || budget !== undefined ? "full" : undefined;
    const slip = inFull && !buysShares(move);
    const quote = { ...(await this.send(draft, { dryRun: true, slip, detail })), draft, from };
    if (move.kind !== "conditional" || !stopsShort(quote)) return quote;
    const body = { given: move.given, move, budget };
    const view = await answer(api.POST("/v1/markets/{id}/conditional", { ...at(from.id), body }));
    const index = from.indicators.findIndex(({ questionId }) => questionId === move.questionId);
    return { ...quote, given: view.given[index] };
  }

  private async ask(draft: Draft, inFull: boolean): Promise<void> {
    const result = await this.quoteFor(draft, inFull).catch((error: unknown) => error as Error);
    if (subjectOf(draft) !== subjectOf(this.draft.peek())) return;
    batch(() => {
      const quote = result instanceof Error ? undefined : result;
      this.refusal.value = result instanceof Error ? result : undefined;
      this.quote.value = quote;
      if (!quote || inFull) this.slip.value = quote?.slip;
    });
  }
}
