import { signal, type Signal } from "@preact/signals";

import { subscribe } from "../api/stream";
import type { Market, Schema } from "../api/types";
import { latestOnly } from "../lib/latest";
import { paced } from "../lib/paced";

const REVISION_GAP_MS = 2000;
const REVISION_BURST = 10;

/** A market that keeps itself current. */
export class LiveMarket {
  readonly market: Signal<Market>;
  /** Rises after a change, but only every few seconds in a busy market. Side figures reload on it. */
  readonly revision = signal(0);
  private readonly tick = paced(() => this.revision.value++, REVISION_GAP_MS, REVISION_BURST);
  private readonly loading = latestOnly();

  /** `read` gets the whole market anew. */
  constructor(
    market: Market,
    private readonly read: (id: string) => Promise<Market>,
  ) {
    this.market = signal(market);
  }

  /** Follows the stream until the function returned is called. */
  follow(): () => void {
    const marketId = this.market.peek().id;
    return subscribe({ channel: "state", marketId, detail: "full" }, (message) => {
      if (message.type === "state" && message.marketId === marketId) this.receive(message);
    });
  }

  readonly reload = (): void => {
    this.loading(async () => {
      // If this fails the connection is down, and the stream's next message makes up for it.
      const market = await this.read(this.market.peek().id).catch(() => undefined);
      if (market && market.version >= this.market.peek().version) this.show(market);
    });
  };

  /** Takes in new prices, from the stream or from the answer to a bet. */
  merge(view: Schema<"View"> & { version: number }): void {
    const market = this.market.peek();
    if (view.version <= market.version) return;
    const factors = view.latent.factors?.map((figures, index) => ({
      ...market.latent.factors?.[index],
      ...figures,
    }));
    this.show({
      ...market,
      version: view.version,
      latent: { ...market.latent, ...view.latent, factors },
      indicators: market.indicators.map((facts, index) => ({
        ...facts,
        ...view.indicators[index],
      })),
    });
  }

  private show(market: Market): void {
    this.market.value = market;
    this.tick();
  }

  private receive(message: Schema<"StateMessage">): void {
    if (message.edition === this.market.peek().edition) this.merge(message);
    else this.reload();
  }
}
