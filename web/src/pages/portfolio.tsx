import type { JSX } from "preact";
import { useRoute } from "preact-iso/router";

import { account, accountId } from "../account/session";
import { SignedIn } from "../account/sign-in";
import { Ledger, Orders, Positions } from "../account/tables";
import { credits } from "../lib/format";
import { loadTiles, MarketTiles } from "../market/tile";
import { Card } from "../ui/card";
import { ExportLinks } from "../ui/export-links";
import { NavLink, Page } from "../ui/page";
import { Paged } from "../ui/paged";

function OwnMarkets(): JSX.Element {
  const creatorId = accountId.value;
  return (
    <Paged
      load={(cursor) => loadTiles({ creatorId, cursor })}
      inputs={[creatorId]}
      empty={
        <>
          You have not opened a market. <a href="/create">Create one</a>
        </>
      }
    >
      {(markets) => <MarketTiles markets={markets} />}
    </Paged>
  );
}

export function PortfolioPage(): JSX.Element {
  const { tab } = useRoute().params;
  return (
    <SignedIn>
      <Page
        title="Portfolio"
        lead={`You have ${credits(account.value?.balance ?? 0)} credits to bet with.`}
      >
        <nav class="tabs" aria-label="Portfolio">
          <NavLink href="/portfolio">Positions</NavLink>
          <NavLink href="/portfolio/orders">Orders</NavLink>
          <NavLink href="/portfolio/ledger">Ledger</NavLink>
          <NavLink href="/portfolio/markets">Your markets</NavLink>
        </nav>
        {tab === "markets" && <OwnMarkets />}
        {tab === "ledger" && (
          <Card title="Ledger" lead="Every change of your balance.">
            <Ledger />
          </Card>
        )}
        {tab === "orders" && (
          <Card title="Orders">
            <Orders />
          </Card>
        )}
        {!tab && (
          <Card
            title="Positions"
            lead="Open a market to sell what you hold in it."
            tools={<ExportLinks route="/v1/me/bets/export" what="your bets" />}
          >
            <Positions />
          </Card>
        )}
      </Page>
    </SignedIn>
  );
}
