import type { JSX } from "preact";
import { useRoute } from "preact-iso/router";

import { answer, api, at } from "../api/client";
import type { Schema } from "../api/types";
import { count, fromNow, measure, percent } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { Calibration } from "../scores/calibration";
import { Counted } from "../scores/counted";
import { SKILL_MEANING, skillText } from "../scores/skill";
import { Await } from "../ui/await";
import { Card } from "../ui/card";
import { Figure, Profit } from "../ui/figures";
import { Page } from "../ui/page";
import { fullName } from "../ui/person-link";

function Profits({ profit }: Pick<Schema<"Profile">, "profit">): JSX.Element {
  const figures = [
    ["In all", "Settled and running", profit.total],
    ["Settled", "From finished markets", profit.settled],
    ["Running", "If all were sold now", profit.running],
    ["Ranked", "Counts on the leaderboard", profit.ranked],
  ] as const;
  return (
    <Card title="Profit">
      <dl class="figures">
        {figures.map(([label, note, amount]) => (
          <Figure key={label} {...{ label, note }}>
            <Profit amount={amount} />
          </Figure>
        ))}
      </dl>
    </Card>
  );
}

function Skill({ skill }: { skill: Schema<"Skill"> }): JSX.Element {
  const { interval, brier, skillBrier, calibrationError, reliability } = skill;
  return (
    <>
      <Card title="Skill" lead={SKILL_MEANING}>
        <dl class="figures">
          <Figure
            label="Skill"
            note={
              interval
                ? `Could be ${skillText(interval.low)} to ${skillText(interval.high)}`
                : "Too early to be sure"
            }
          >
            {skillText(skill.skill)}
          </Figure>
          <Figure label="Questions" note="Resolved, in their markets">
            {skill.resolved}
          </Figure>
          {brier !== undefined && (
            <Figure label="Brier score" note="0 is perfect, 0.25 a coin toss">
              {measure(brier, 0.001)}
            </Figure>
          )}
          {skillBrier !== undefined && (
            <Figure label="Skill-Brier" note="Points above a plain guess">
              {skillText(skillBrier)}
            </Figure>
          )}
          {calibrationError !== undefined && (
            <Figure label="Calibration error" note="Average gap from the line">
              {percent(calibrationError)}
            </Figure>
          )}
        </dl>
      </Card>
      {reliability && (
        <Card
          title="Calibration"
          lead="When they say 70%, does it happen 70% of the time? Then the dots lie on the line. The bars show how far luck could move a dot."
        >
          <Calibration bins={reliability.filter((bin) => bin.count > 0)} />
        </Card>
      )}
    </>
  );
}

export function ProfilePage(): JSX.Element {
  const { id = "" } = useRoute().params;
  const loaded = useLoad(() => answer(api.GET("/v1/accounts/{id}/profile", at(id))), [id]);
  return (
    <div class="reading-width">
      <Await loaded={loaded}>
        {({ account, createdAt, betCount, marketCount, profit, skill, counted }) => (
          <Page
            title={fullName(account)}
            lead={`${count(betCount, "bet")} in ${count(marketCount, "market")} · joined ${fromNow(createdAt)}`}
          >
            <Profits profit={profit} />
            {skill ? (
              <Skill skill={skill} />
            ) : (
              <Card
                title="Skill"
                lead="It shows once a question is resolved in a market where they have bet."
              />
            )}
            <Counted sentences={counted} />
          </Page>
        )}
      </Await>
    </div>
  );
}
