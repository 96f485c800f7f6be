import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";
import { useEffect } from "preact/hooks";

import { account, refreshAccount, requireAccount } from "../account/session";
import { answer, api, at } from "../api/client";
import { LatentStep } from "../create/latent-step";
import { previewRequestOf, requestOf, savedPlan, savePlan } from "../create/plan";
import { Preview } from "../create/preview";
import { QuestionsStep } from "../create/questions-step";
import { bind } from "../lib/editing";
import { useEditing } from "../lib/use-editing";
import { useLoad } from "../lib/use-load";
import { useQuery } from "../lib/use-query";
import { unitOf } from "../tournament/points";
import { Card } from "../ui/card";
import { NumberField } from "../ui/fields";
import { Form } from "../ui/form";
import { Notice } from "../ui/notice";
import { Page } from "../ui/page";

export function CreatePage(): JSX.Element {
  const { route } = useLocation();
  const editing = useEditing(savedPlan);
  const plan = editing.value;
  const tournamentId = useQuery("tournament")[0] || undefined;
  const tournament = useLoad(
    tournamentId ? () => answer(api.GET("/v1/tournaments/{id}", at(tournamentId))) : undefined,
    [tournamentId],
  ).value;
  useEffect(() => {
    savePlan(plan);
  }, [plan]);
  const body = previewRequestOf(plan);
  const preview = useLoad(
    () => answer(api.POST("/v1/market-previews", { body })),
    [JSON.stringify(body)],
  );
  const open = async (): Promise<void> => {
    if (!requireAccount()) return;
    const market = await answer(
      api.POST("/v1/markets", { body: { ...requestOf(plan), tournamentId } }),
    );
    savePlan(undefined);
    refreshAccount();
    route(`/markets/${market.id}`);
  };
  return (
    <Page
      title={tournament ? `Add a market to ${tournament.title}` : "Create a market"}
      lead={
        tournament
          ? "Name a big picture, and attach the questions that hang on it. It costs you nothing."
          : "Name a big picture, attach the questions that hang on it, and put up the credits that reward good forecasts."
      }
    >
      <div class="with-side">
        <div class="stack roomy">
          <LatentStep {...editing} />
          <QuestionsStep {...editing} />
        </div>
        <div class="side-column">
          <Card title="3. The funding">
            <Form
              action={account.value ? "Open the market" : "Sign in to open it"}
              submit={open}
              disabled={!preview.value}
            >
              <NumberField
                label={tournament ? "The tournament puts up" : "Put up"}
                unit={unitOf({ tournament })}
                hint="More makes prices steadier, and forecasting pay better."
                {...bind(editing, "subsidy")}
              />
              {preview.value && (
                <Preview tournament={tournament} plan={plan} preview={preview.value} />
              )}
              {preview.error && <Notice tone="warn">{preview.error.message}</Notice>}
            </Form>
          </Card>
        </div>
      </div>
    </Page>
  );
}
