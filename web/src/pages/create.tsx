import { Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";
import { useEffect, useRef, useState } from "preact/hooks";

import { account, refreshAccount, requireAccount } from "../account/session";
import { answer, api, at } from "../api/client";
import { Refusal } from "../api/errors";
import { LatentStep } from "../create/latent-step";
import {
  BLANK_MARKET,
  type MarketDraft,
  previewRequestOf,
  requestOf,
} from "../create/market-draft";
import { merged, newQuestions } from "../create/merge";
import { Costs, Measurement } from "../create/preview";
import { QuestionsStep } from "../create/questions-step";
import { usePreview } from "../create/use-preview";
import { bind } from "../lib/editing";
import { count } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { useQuery } from "../lib/use-query";
import { useTitle } from "../lib/use-title";
import { useUndo } from "../lib/use-undo";
import { unitOf } from "../tournament/points";
import { Card } from "../ui/card";
import { NumberField } from "../ui/fields";
import { Form } from "../ui/form";
import { toast } from "../ui/toasts";

// Versioned, so that a draft from an older page is left alone.
const STORAGE_KEY = "lavex.draft.2";

const SHAPES = { continuous: "one scale", classes: "scenarios", factors: "several scales" };

function savedDraft(): MarketDraft {
  const saved = sessionStorage.getItem(STORAGE_KEY);
  return saved ? (JSON.parse(saved) as MarketDraft) : BLANK_MARKET;
}

function addedText(before: MarketDraft, after: MarketDraft, added: MarketDraft): string {
  const fresh = newQuestions(before, added).length;
  const known = added.questions.length - fresh;
  const left = known > 0 ? ` Left out ${known} that the page has already.` : "";
  const { kind } = after.latent;
  const reshaped = kind === before.latent.kind ? "" : ` The market now has ${SHAPES[kind]}.`;
  return `Added ${count(fresh, "question")}.${left}${reshaped}`;
}

export function CreatePage(): JSX.Element {
  const { route } = useLocation();
  const { undo, replace, ...editing } = useUndo(savedDraft);
  const draft = editing.value;
  const tournamentId = useQuery("tournament")[0] || undefined;
  const tournament = useLoad(
    tournamentId ? () => answer(api.GET("/v1/tournaments/{id}", at(tournamentId))) : undefined,
    [tournamentId],
  ).value;
  const title = tournament ? `Add a market to ${tournament.title}` : "Create a market";
  useTitle(title);
  useEffect(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(draft)), [draft]);
  // A file is merged into the draft as it is when the file has been read.
  const latest = useRef(draft);
  latest.current = draft;
  const add = (added: MarketDraft): void => {
    const after = merged(latest.current, added);
    toast(addedText(latest.current, after, added));
    replace(after);
  };
  // Starting over also clears what the fields themselves remember, such as unreadable text.
  const [attempt, setAttempt] = useState(0);
  const startOver = (): void => {
    replace(BLANK_MARKET);
    setAttempt(attempt + 1);
  };
  const { figures, current, error, reload, openingOf } = usePreview(
    previewRequestOf(draft),
    draft.questions,
  );
  const open = async (): Promise<void> => {
    if (!requireAccount()) return;
    const body = { ...requestOf(draft), tournamentId };
    const market = await answer(api.POST("/v1/markets", { body }));
    sessionStorage.removeItem(STORAGE_KEY);
    refreshAccount();
    route(`/markets/${market.id}`);
  };
  return (
    <div key={attempt} class="with-side create-view">
      <header class="page-head">
        <h1>{title}</h1>
        <p class="lead">
          {tournament
            ? "Name a big picture, and attach the questions that hang on it. It costs you nothing."
            : "Name a big picture, attach the questions that hang on it, and put up the credits that reward good forecasts."}
        </p>
      </header>
      <div class="stack roomy">
        <LatentStep {...editing} onAdd={add} />
        <QuestionsStep
          {...editing}
          onAdd={add}
          openingOf={openingOf}
          refused={error instanceof Refusal ? error.question : undefined}
        />
      </div>
      <div class="side-column">
        <div class="chips">
          <button type="button" class="button small" disabled={!undo} onClick={undo}>
            <Undo2 size={15} /> Undo
          </button>
          <button type="button" class="button small" onClick={startOver}>
            Start over
          </button>
        </div>
        <Card title="3. The funding">
          <Form
            action={account.value ? "Open the market" : "Sign in to open it"}
            submit={open}
            disabled={!current}
            dryRun={{ error, reload }}
          >
            <NumberField
              required
              label={tournament ? "The tournament puts up" : "Put up"}
              unit={unitOf({ tournament })}
              {...bind(editing, "subsidy")}
            />
            {figures && !error && (
              <Costs
                tournament={tournament}
                preview={figures}
                onPutUp={bind(editing, "subsidy").onChange}
              />
            )}
          </Form>
          {figures && !error && (
            <Measurement tournament={tournament} latent={draft.latent} preview={figures} />
          )}
        </Card>
      </div>
    </div>
  );
}
