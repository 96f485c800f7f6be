import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { account, accountId, refreshAccount, requireAccount } from "../account/session";
import { answer, api, at } from "../api/client";
import type { Market, Schema } from "../api/types";
import { spreadOf, valueText } from "../forecast/latent";
import { bind } from "../lib/editing";
import { credits, exactPercent, fromNow, percent } from "../lib/format";
import { useEditing } from "../lib/use-editing";
import { useLoad } from "../lib/use-load";
import { isForPoints, unitOf } from "../tournament/points";
import { ActionButton } from "../ui/action-button";
import { Card } from "../ui/card";
import { DialogButton } from "../ui/dialog-button";
import { Choice } from "../ui/choice";
import { Check, NumberField, PercentField, SelectField } from "../ui/fields";
import { Form } from "../ui/form";
import { MomentField } from "../ui/moment-field";
import { Notice } from "../ui/notice";
import { PersonLink } from "../ui/person-link";
import { Shortlist } from "../ui/shortlist";
import { toast } from "../ui/toasts";
import { useMarketContext, useMarket, useRevision } from "./context";

const DIRECTIONS = [
  ["below", "falls below"],
  ["above", "rises above"],
] as const;

const SIDES = [
  ["below", "Buy Yes"],
  ["above", "Buy No"],
] as const;

type Terms = Partial<Schema<"OrderTerms">>;

/** An order on a price as a limit order: "YES at 35% or less". */
export function limitText({ when, threshold }: Schema<"OrderTerms">): string {
  return `${when === "below" ? "YES" : "NO"} at ${exactPercent(onSide(when, threshold))} or less`;
}

/** The API's threshold is the chance of YES. This turns it into the price of the side bought, and back. */
function onSide(when: Terms["when"], probability: number): number {
  return when === "above" ? Number((1 - probability).toPrecision(12)) : probability;
}

/** What an order can watch: the curve's centre, or an open yes/no question's price. */
function subjectsOf({
  latent,
  indicators,
}: Market): [questionId: string | undefined, name: string][] {
  const prices = indicators
    .filter(({ status, answers }) => status === "open" && answers.kind === "yesNo")
    .map(({ questionId, title }): [string, string] => [questionId, title]);
  return latent.kind === "continuous" && latent.draggable
    ? [[undefined, "The curve’s centre"], ...prices]
    : prices;
}

interface FormProps {
  market: Market;
  initial?: Terms;
  onDone: () => void;
}

function OrderForm({ market, initial, onDone }: FormProps): JSX.Element {
  const subjects = subjectsOf(market);
  const order = useEditing<Terms>({ questionId: subjects[0]?.[0], budget: 50, ...initial });
  const { questionId, when = "below", threshold, budget = 0, expiresAt } = order.value;
  const price = market.indicators.find(
    (indicator) => indicator.questionId === questionId,
  )?.probability;
  const side = when === "below" ? "YES" : "NO";
  const limit = threshold === undefined ? undefined : onSide(when, threshold);
  const level = price ?? spreadOf(market.latent).mean;
  const now = price === undefined ? valueText(market.latent, level) : percent(onSide(when, price));
  const passed =
    threshold !== undefined && (when === "below" ? level < threshold : level > threshold);
  const terms = JSON.stringify([questionId, when, threshold]);
  const [betsNowOn, setBetsNowOn] = useState<string>();
  const submit = async (): Promise<void> => {
    if (!requireAccount()) return;
    const body = { questionId, when, threshold: threshold ?? 0, budget, expiresAt };
    const placed = await answer(api.POST("/v1/markets/{id}/orders", { ...at(market.id), body }));
    toast(
      passed || placed.spent > 0
        ? "Your order is placed, and bets at once: the market is past its mark."
        : "Your order is standing.",
    );
    refreshAccount();
    onDone();
  };
  return (
    <Form
      action="Place the order"
      submit={submit}
      disabled={threshold === undefined || (passed && betsNowOn !== terms)}
    >
      <SelectField
        label="An order on"
        options={subjects}
        value={questionId}
        onChange={(id) => order.onChange({ questionId: id, threshold: undefined })}
      />
      {price === undefined ? (
        <div class="fields">
          <SelectField
            label="Whenever it"
            options={DIRECTIONS}
            {...bind(order, "when")}
            value={when}
          />
          <NumberField label={`This mark (now ${now})`} {...bind(order, "threshold")} />
        </div>
      ) : (
        <>
          <Choice
            label="What to buy"
            options={SIDES}
            value={when}
            onChange={(other) => order.onChange({ when: other, threshold: undefined })}
          />
          <PercentField
            label={`Highest price (${side} is now at ${now})`}
            name="threshold"
            value={limit}
            onChange={(to) =>
              order.onChange({ threshold: to === undefined ? to : onSide(when, to) })
            }
          />
        </>
      )}
      <div class="fields">
        <NumberField
          label={price === undefined ? "Bet it back, with up to" : "Spend up to"}
          unit={unitOf(market)}
          {...bind(order, "budget")}
        />
        <MomentField label="Until (optional)" {...bind(order, "expiresAt")} />
      </div>
      {price !== undefined && limit !== undefined && limit > 0 && limit < 1 && budget > 0 && (
        <p>
          If it all fills, {credits(budget)} {unitOf(market)} wins at least{" "}
          <b>{credits(Math.floor((100 * budget) / limit + 1e-6) / 100)}</b> if {side}.
        </p>
      )}
      {passed && (
        <>
          <Notice tone="warn">
            {price === undefined
              ? `The market is already ${when} your mark`
              : `${side} is already below your price`}
            , at {now}. This order will not wait: it bets at once, with up to {credits(budget)}{" "}
            {unitOf(market)}.
          </Notice>
          <Check
            label="Bet at once"
            checked={betsNowOn === terms}
            onChange={(checked) => setBetsNowOn(checked ? terms : undefined)}
          />
        </>
      )}
      <p class="aside">
        {isForPoints(market)
          ? "The budget counts against your cap until the order ends."
          : "The budget is set aside now. What is not spent comes back when the order ends."}
      </p>
    </Form>
  );
}

/** On the slip: the same purchase, but only at a better price. */
export function LimitOrderLink({ move }: { move: Schema<"BuyMove"> }): JSX.Element {
  const { live, quoter } = useMarketContext();
  const { questionId, answer: side, amount: budget } = move;
  const initial: Terms = { questionId, budget, when: side === "YES" ? "below" : "above" };
  return (
    <DialogButton class="link folds start" text="Wait for a better price" title="A limit order">
      {() => (
        <OrderForm
          market={live.market.value}
          initial={initial}
          onDone={() => quoter.set(undefined)}
        />
      )}
    </DialogButton>
  );
}

export function CancelOrder({ id, onDone }: { id: string; onDone?: () => void }): JSX.Element {
  const cancel = async (): Promise<void> => {
    await answer(api.DELETE("/v1/orders/{id}", at(id)));
    refreshAccount();
    onDone?.();
  };
  return <ActionButton act={cancel}>Cancel</ActionButton>;
}

function OrderLine({
  market,
  order,
  reload,
}: {
  market: Market;
  order: Schema<"Order">;
  reload: () => void;
}): JSX.Element {
  const question = market.indicators.find(({ questionId }) => questionId === order.questionId);
  return (
    <li>
      <span>
        <PersonLink {...order.account} />{" "}
        {question
          ? `buys ${limitText(order)} on “${question.title}”`
          : `holds the curve at ${valueText(market.latent, order.threshold)} or ${order.when === "below" ? "more" : "less"}`}
        <small>
          {credits(order.budget - order.spent)} of {credits(order.budget)} {unitOf(market)} left
          {order.expiresAt !== undefined && ` · ends ${fromNow(order.expiresAt)}`}
        </small>
      </span>
      {order.account.id === accountId.value && <CancelOrder id={order.id} onDone={reload} />}
    </li>
  );
}

export function StandingOrders(): JSX.Element | null {
  const market = useMarket();
  const { value, reload } = useLoad(
    () => answer(api.GET("/v1/markets/{id}/orders", at(market.id))),
    [useRevision(), account.value?.balance],
  );
  if (subjectsOf(market).length === 0 && !value?.items.length) return null;
  return (
    <Card
      title="Orders"
      lead="An order bets for you while you are away. A limit order buys Yes or No at your price or better."
      tools={
        <DialogButton text="New order" title="A new order">
          {(close) => (
            <OrderForm
              market={market}
              onDone={() => {
                close();
                reload();
              }}
            />
          )}
        </DialogButton>
      }
    >
      <Shortlist items={value?.items ?? []} first={5}>
        {(orders) => (
          <ul class="pairs">
            {orders.map((order) => (
              <OrderLine key={order.id} {...{ market, order, reload }} />
            ))}
          </ul>
        )}
      </Shortlist>
    </Card>
  );
}
