// Traders who keep servers busy, and send each request again until it is answered.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import { assertVerified, Client, eventually, micros } from "../support/index.js";
import { randomStream } from "../support/random.js";

export const grant = 1_000_000;
const marketTerms = {
  title: "Under fire",
  liquidity: 10,
  indicators: ["A", "B", "C"].map((title) => ({ title, probability: 0.5, loading: 0.6 })),
};

export class Crowd {
  /** By market id: the trades that were acknowledged, as "version account amount". */
  trades = new Map();
  retries = 0;
  acknowledged = 0;
  #isOver = false;
  #turn = 0;
  #loops = [];

  constructor(servers, accounts) {
    Object.assign(this, { servers, accounts, creator: accounts[0] });
  }

  /** Tries the servers in turn, with one idempotency key. */
  async send(account, path, body) {
    const headers = { "Idempotency-Key": randomUUID() };
    for (; ; this.retries += 1, await sleep(10)) {
      const server = this.servers[this.#turn++ % this.servers.length];
      const client = new Client(server, { apiKey: account.apiKey });
      const answer = await client.request("POST", path, body, headers).catch(() => undefined);
      if (answer && answer.status !== 503) return answer;
    }
  }

  /** Opens a market, and has everyone trade there from now on. */
  async open() {
    const { body } = await this.send(this.creator, "/v1/markets", marketTerms);
    this.trades.set(body.id, []);
    this.market = body;
  }

  async resolve(market) {
    for (const [i, outcome] of ["YES", { probability: 0.3 }, "NA"].entries()) {
      const path = `/v1/questions/${market.indicators[i].questionId}/resolve`;
      assert.equal((await this.send(this.creator, path, { outcome })).status, 200);
    }
  }

  async #trade(account, random) {
    const { id, indicators } = this.market;
    const sells = random() < 0.05;
    const { questionId } = indicators[Math.floor(random() * indicators.length)];
    const move =
      random() < 0.5
        ? { kind: "latent", mean: random() - 0.5, sd: 1 }
        : { kind: "buy", questionId, answer: random() < 0.5 ? "YES" : "NO", amount: 1 };
    const { status, body } = await (sells
      ? this.send(account, `/v1/markets/${id}/sell`, { minCash: -100 })
      : this.send(account, `/v1/markets/${id}/bets`, { move }));
    assert.ok(status < 500, JSON.stringify(body));
    if (status !== 200 || (sells && body.sold === 0)) return;
    this.acknowledged += 1;
    this.trades.get(id).push(`${body.version} ${account.id} ${sells ? body.cash : body.stake}`);
  }

  async start() {
    await this.open();
    this.#loops = this.accounts.map(async (account, index) => {
      const random = randomStream(`trader ${index}`);
      while (!this.#isOver) await this.#trade(account, random);
    });
  }

  /** Waits until this many more trades are acknowledged. */
  async progress(trades) {
    const goal = this.acknowledged + trades;
    await eventually(() => this.acknowledged >= goal);
  }

  async stop() {
    this.#isOver = true;
    await Promise.all(this.#loops);
  }

  /** Settles the last market, and checks that the exchange holds just what was acknowledged. */
  async checkExchange() {
    const [server] = this.servers;
    await this.resolve(this.market);
    assert.equal((await server.anonymous.all("/v1/markets")).length, this.trades.size);
    for (const [id, acknowledged] of this.trades) {
      const path = `/v1/markets/${id}`;
      await eventually(async () => (await server.anonymous.get(path)).status === "settled");
      const bets = await server.anonymous.all(`${path}/bets?limit=200`);
      const stored = bets.map((bet) => `${bet.version} ${bet.account.id} ${bet.amount}`);
      assert.deepEqual(stored.sort(), acknowledged.sort());
    }
    let total = 0;
    for (const account of this.accounts) total += micros(await account.balance());
    assert.equal(total, micros(grant) * this.accounts.length);
    await assertVerified(server);
  }
}
