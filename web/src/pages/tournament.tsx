import type { FunctionComponent, JSX } from "preact";
import { useRoute } from "preact-iso/router";

import { accountId } from "../account/session";
import { PrivacyHint } from "../account/sign-in";
import { Ledger } from "../account/tables";
import { answer, api, at } from "../api/client";
import { credits } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { useQuery } from "../lib/use-query";
import { useTitle } from "../lib/use-title";
import { loadTiles, MarketTiles } from "../market/tile";
import { SKILL_MEANING } from "../scores/skill";
import { Standings } from "../scores/standings";
import { rulesText, type Tournament, TournamentMeta } from "../tournament/facts";
import {
  InvitationCard,
  isOver,
  MembersTab,
  SettingsTab,
  type TabProps,
} from "../tournament/manage";
import { useStatusReload } from "../tournament/use-status-reload";
import { Await } from "../ui/await";
import { Card } from "../ui/card";
import { Choice } from "../ui/choice";
import { Clamped } from "../ui/clamped";
import { Figure, Profit } from "../ui/figures";
import { NavLink } from "../ui/page";
import { Paged } from "../ui/paged";
import { PersonLink } from "../ui/person-link";

function MarketsTab({ tournament, reload }: TabProps): JSX.Element {
  const { id: tournamentId, marketCount, memberCount, status, organiser } = tournament;
  const organises = accountId.value === organiser.id;
  const load = (cursor?: string) => loadTiles({ tournamentId, cursor });
  return (
    <>
      {memberCount === 1 && <InvitationCard tournament={tournament} reload={reload} />}
      {organises && !isOver(tournament) && (
        <a class="button primary start" href={`/create?tournament=${tournamentId}`}>
          Add a market
        </a>
      )}
      <Paged
        load={load}
        inputs={[tournamentId]}
        changes={[marketCount, status]}
        empty="It has no markets yet."
      >
        {(markets) => <MarketTiles markets={markets} inTournament />}
      </Paged>
    </>
  );
}

function StandingsTab({ tournament: { id, mode, status, me } }: TabProps): JSX.Element {
  const [byText, setBy] = useQuery("by");
  const by = byText === "skill" ? "skill" : "profit";
  const gains = mode === "points" ? "Points" : "Profit";
  const options = [
    ["", gains],
    ["skill", "Skill"],
  ] as const;
  return (
    <Card
      title={status === "finished" ? "Final standings" : "Standings so far"}
      lead={by === "skill" && SKILL_MEANING}
      tools={<Choice label="Ranked by" options={options} value={byText} onChange={setBy} />}
    >
      <Standings by={by} tournamentId={id} gains={gains} changes={[status, me?.score]} />
    </Card>
  );
}

function LedgerTab({ tournament }: TabProps): JSX.Element {
  return (
    <Card title="Ledger" lead="Every change of your bankroll.">
      <Ledger tournamentId={tournament.id} />
    </Card>
  );
}

const TABS = new Map<string | undefined, FunctionComponent<TabProps>>([
  ["standings", StandingsTab],
  ["members", MembersTab],
  ["ledger", LedgerTab],
  ["settings", SettingsTab],
]);

function Part({ tournament }: { tournament: Tournament }): JSX.Element {
  const { me, mode } = tournament;
  return (
    <Card title={me ? "Your part" : "How it is played"}>
      {me && (
        <dl class="lines">
          {me.balance !== undefined && <Figure label="Left to stake">{credits(me.balance)}</Figure>}
          <Figure
            label={mode === "points" ? "Points" : "Profit"}
            note="With running bets at their worth"
          >
            <Profit amount={me.score} />
          </Figure>
        </dl>
      )}
      <p class="aside">{rulesText(tournament)}</p>
      {accountId.value === tournament.organiser.id && (
        <p class="aside">As its organiser you can bet, but you are not ranked.</p>
      )}
      {!me && !isOver(tournament) && (
        <p class="aside">To join, ask {tournament.organiser.name} for the invitation link.</p>
      )}
    </Card>
  );
}

function Grounds({ tournament, reload }: TabProps): JSX.Element {
  const { id, title, description, organiser, me, invitation } = tournament;
  const base = `/tournaments/${id}`;
  const Tab = TABS.get(useRoute().params.tab) ?? MarketsTab;
  useTitle(title);
  return (
    <>
      <header class="page-head">
        <h1>{title}</h1>
        <TournamentMeta tournament={tournament}>
          <span>
            By <PersonLink {...organiser} />
          </span>
        </TournamentMeta>
        {description && <Clamped text={description} />}
        <nav class="tabs" aria-label="Tournament">
          <NavLink href={base}>Markets</NavLink>
          <NavLink href={`${base}/standings`}>Standings</NavLink>
          <NavLink href={`${base}/members`}>Members</NavLink>
          {me?.balance !== undefined && <NavLink href={`${base}/ledger`}>Ledger</NavLink>}
          {invitation && <NavLink href={`${base}/settings`}>Settings</NavLink>}
        </nav>
      </header>
      <div class="with-side">
        <div class="stack roomy">
          <Tab tournament={tournament} reload={reload} />
        </div>
        <div class="side-column">
          <Part tournament={tournament} />
        </div>
      </div>
    </>
  );
}

export function TournamentPage(): JSX.Element {
  const { id = "", tab } = useRoute().params;
  const loaded = useLoad(
    () => answer(api.GET("/v1/tournaments/{id}", at(id))),
    [id, tab, accountId.value],
  );
  useStatusReload(loaded);
  return (
    <div class="page">
      <Await loaded={loaded}>
        {(tournament) => (
          <Grounds key={tournament.id} tournament={tournament} reload={loaded.reload} />
        )}
      </Await>
      <PrivacyHint error={loaded.error} />
    </div>
  );
}
