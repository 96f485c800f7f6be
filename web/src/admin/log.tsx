import type { JSX } from "preact";

import { answer, api } from "../api/client";
import type { Schema } from "../api/types";
import { outcomeText } from "../forecast/answers";
import { credits, moment } from "../lib/format";
import { Card } from "../ui/card";
import { Paged } from "../ui/paged";
import { fullName } from "../ui/person-link";

type Entry = Schema<"AdminAction">;

function actionText({ action, account, amount = 0, question, outcome, ...entry }: Entry): string {
  const [person, market] = [account ? fullName(account) : "", `“${entry.marketTitle ?? ""}”`];
  const [asked, tournament] = [
    `“${entry.questionTitle ?? ""}”`,
    `“${entry.tournament?.title ?? ""}”`,
  ];
  const answered = question && outcome !== undefined ? outcomeText(question.answers, outcome) : "";
  return {
    grant: `granted ${person} ${credits(amount)} credits`,
    suspend: `suspended ${person}`,
    reinstate: `reinstated ${person}`,
    promote: `made ${person} an admin`,
    demote: `took admin rights from ${person}`,
    editAccount: `changed the account of ${person}`,
    rename: `renamed ${person}`,
    setWebhook: `set the webhook of ${person}`,
    removeWebhook: `removed the webhook of ${person}`,
    issueReset: `made a password-reset link for ${person}`,
    issueKey: `made an API key for ${person}`,
    invite: "made an invitation",
    revoke: `revoked a key or session of ${person}`,
    hideComment: `hid a comment by ${person} on ${market}`,
    resolve: `resolved ${asked}: ${answered}`,
    finalize: `made ${asked} final: ${answered}`,
    uphold: `upheld the answer to ${asked}: ${answered}`,
    withdraw: `withdrew the answer to ${asked}`,
    closeQuestion: `closed ${asked}${entry.previousOutcome === undefined ? "" : ", withdrawing its answer"}`,
    editQuestion: `edited ${asked}`,
    editMarket: `edited ${market}`,
    unlist: `unlisted ${market}`,
    relist: `listed ${market} again`,
    cancelMarket: `cancelled ${market}`,
    fundMarket: `backed ${market} with ${credits(amount)} credits from the house`,
    cancelOrder: `cancelled an order of ${person} in ${market}`,
    declineProposal: `declined a proposal by ${person} for ${market}`,
    editTournament: `changed ${tournament}`,
    endTournament: `ended ${tournament}`,
    removeMember: `removed ${person} from ${tournament}`,
  }[action];
}

export function LogCard(): JSX.Element {
  return (
    <Card title="Log" lead="All that admins have done as admins. Nobody can change it.">
      <Paged
        load={(cursor) => answer(api.GET("/v1/admin-log", { params: { query: { cursor } } }))}
        inputs={[]}
        empty="Nothing has been done yet."
      >
        {(entries) => (
          <ul class="pairs">
            {entries.map((entry) => (
              <li key={entry.id}>
                <span>
                  <b>{entry.admin.name}</b> {actionText(entry)}
                  {entry.comment && <small class="excerpt">{entry.comment.text}</small>}
                </span>
                <span class="aside amount">{moment(entry.at)}</span>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}
