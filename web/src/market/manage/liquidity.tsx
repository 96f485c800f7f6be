import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { account, accountId } from "../../account/session";
import { answer, api, at } from "../../api/client";
import type { Schema } from "../../api/types";
import { count, credits } from "../../lib/format";
import { unitOf } from "../../tournament/points";
import { Card } from "../../ui/card";
import { NumberField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Notice } from "../../ui/notice";
import { toast } from "../../ui/toasts";
import { useMarket, useMarketContext } from "../context";
import { impactText } from "../price-impact";
import { DepositForm } from "./deposit-form";

const addLiquidity = (id: string, body: Schema<"NewLiquidity">) =>
  answer(api.POST("/v1/markets/{id}/liquidity", { ...at(id), body }));

function OwnDeposit({ own }: { own: boolean }): JSX.Element {
  const { id, tournament } = useMarket();
  const [subsidy, setSubsidy] = useState<number>();
  return (
    <DepositForm
      action="Add liquidity"
      terms={subsidy}
      send={(guards) => addLiquidity(id, { subsidy, ...guards })}
      onDone={() => {
        setSubsidy(undefined);
        toast("Liquidity added.");
      }}
    >
      <div class="inline-field">
        <NumberField
          name="subsidy"
          label={own ? "Put up another" : "Put up"}
          unit={unitOf({ tournament })}
          value={subsidy}
          onChange={setSubsidy}
        />
      </div>
      {!own && (
        <p class="aside">
          Your credits pay their share of what forecasters win from now on, so expect to lose some.
          You get the rest back when the market settles, and not before. Your own wins here will no
          longer count on the leaderboard.
        </p>
      )}
    </DepositForm>
  );
}

export function LiquidityCard(): JSX.Element | null {
  const market = useMarket();
  const { creator, deposit, funderCount, houseFunded, priceImpact, tournament } = market;
  const own = accountId.value === creator.id;
  if (tournament && !own) return null;
  const funded = tournament
    ? "It costs you nothing"
    : `${count(funderCount, "funder has", "funders have")} put up ${credits(deposit)} credits${houseFunded ? ", with the house’s help" : ""}`;
  return (
    <Card
      title="Liquidity"
      lead={`${funded}. More makes prices steadier, and forecasting pay better.`}
    >
      <div class="stack">
        <Notice tone={priceImpact.tooFar ? "warn" : "info"}>
          {impactText(priceImpact, unitOf(market))}.
          {priceImpact.tooFar && " That is too far for prices to mean much, so add liquidity."}
        </Notice>
        {account.value ? <OwnDeposit own={own} /> : <p>Sign in to add liquidity.</p>}
      </div>
    </Card>
  );
}

/** An admin funds the market from the house here, and its creator asks for that. */
export function HouseCard(): JSX.Element | null {
  const { live } = useMarketContext();
  const { id, creator, fundingRequested, tournament } = live.market.value;
  if (tournament) return null;
  if (account.value?.admin) {
    const asked = fundingRequested ? `${creator.name} has asked for this. ` : "";
    return (
      <Card
        title="The house"
        lead={`${asked}Check the prices first, because the house pays for wrong ones. It is logged.`}
      >
        <DepositForm
          action="Back it from the house"
          payer="Paid by the house; what is left returns to it"
          terms="house"
          send={(guards) => addLiquidity(id, { fromHouse: true, ...guards })}
          onDone={() => toast("The house backs this market.")}
        />
      </Card>
    );
  }
  if (accountId.value !== creator.id) return null;
  const ask = (): Promise<void> =>
    answer(api.POST("/v1/markets/{id}/funding-request", at(id))).then(live.reload);
  return (
    <Card title="The house" lead="An admin can add liquidity from the house, at no cost to you.">
      {fundingRequested ? (
        <Notice tone="good">You have asked. You will be notified if an admin agrees.</Notice>
      ) : (
        <Form action="Ask the house to back it" submit={ask} />
      )}
    </Card>
  );
}
