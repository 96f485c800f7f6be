import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { account, accountId, refreshAccount, requireAccount } from "../account/session";
import { answer, api, at } from "../api/client";
import type { Market, Schema } from "../api/types";
import { spreadOf, valueText } from "../forecast/latent";
import { bind } from "../lib/editing";
import { credits, fromNow, percent } from "../lib/format";
import { useEditing } from "../lib/use-editing";
import { useLoad } from "../lib/use-load";
import { isForPoints, unitOf } from "../tournament/points";
import { ActionButton } from "../ui/action-button";
import { Card } from "../ui/card";
import { DialogButton } from "../ui/dialog-button";
import { Check, NumberField, PercentField, SelectField } from "../ui/fields";
import { Form } from "../ui/form";
import { MomentField } from "../ui/moment-field";
import { Notice } from "../ui/notice";
import { PersonLink } from "../ui/person-link";
import { Shortlist } from "../ui/shortlist";
import { toast } from "../ui/toasts";
import { useMarket, usePulse } from "./context";

const DIRECTIONS = [
  ["below", "falls below"],
  ["above", "rises above"],
] as const;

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

function OrderForm({ market, onDone }: { market: Market; onDone: () => void }): JSX.Element {
  const subjects = subjectsOf(market);
  const order = useEditing<Partial<Schema<"OrderTerms">>>({
    questionId: subjects[0]?.[0],
    budget: 50,
  });
  const { questionId, when = "below", threshold, budget = 0, expiresAt } = order.value;
  const price = market.indicators.find(
    (indicator) => indicator.questionId === questionId,
  )?.probability;
  const Threshold = price === undefined ? NumberField : PercentField;
  const level = price ?? spreadOf(market.latent).mean;
  const now = price === undefined ? valueText(market.latent, level) : percent(level);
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
        label="Whenever"
        options={subjects}
        value={questionId}
        onChange={(id) => order.onChange({ questionId: id, threshold: undefined })}
      />
      <div class="fields">
        <SelectField
          label="Moves this way"
          options={DIRECTIONS}
          {...bind(order, "when")}
          value={when}
        />
        <Threshold label={`This mark (now ${now})`} {...bind(order, "threshold")} />
      </div>
      <div class="fields">
        <NumberField
          label="Bet it back, with up to"
          unit={unitOf(market)}
          {...bind(order, "budget")}
        />
        <MomentField label="Until (optional)" {...bind(order, "expiresAt")} />
      </div>
      {passed && (
        <>
          <Notice tone="warn">
            The market is already {when} your mark, at {now}. This order will not wait: it bets at
            once, with up to {credits(budget)} {unitOf(market)}.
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
          : "The budget is set aside now. What is not staked comes back when the order ends."}
      </p>
    </Form>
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
        <PersonLink {...order.account} /> holds {question ? `“${question.title}”` : "the curve"} at{" "}
        {question ? percent(order.threshold) : valueText(market.latent, order.threshold)} or{" "}
        {order.when === "below" ? "more" : "less"}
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
    [usePulse(), account.value?.balance],
  );
  if (subjectsOf(market).length === 0 && !value?.items.length) return null;
  return (
    <Card
      title="Standing orders"
      lead="An order bets for you while you are away, whenever the market passes your mark."
      tools={
        <DialogButton text="New order" title="A standing order">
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
