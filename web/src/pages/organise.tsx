import type { JSX } from "preact";
import { useLocation } from "preact-iso/router";

import { SignedIn } from "../account/sign-in";
import { answer, api } from "../api/client";
import type { Schema } from "../api/types";
import { bind } from "../lib/editing";
import { useEditing } from "../lib/use-editing";
import { TournamentFields } from "../tournament/wording-fields";
import { Choice } from "../ui/choice";
import { Check, NumberField } from "../ui/fields";
import { Form } from "../ui/form";
import { Page } from "../ui/page";

const USUAL_LENGTH_MS = 30 * 86_400_000;

const MODES = [
  ["stakes", "With a bankroll"],
  ["points", "For points"],
] as const;

export function OrganisePage(): JSX.Element {
  const { route } = useLocation();
  const plan = useEditing<Partial<Schema<"NewTournament">>>(() => ({
    endsAt: Date.now() + USUAL_LENGTH_MS,
    mode: "stakes",
    private: true,
    bankroll: 1000,
    cap: 100,
  }));
  const { title = "", endsAt, mode, bankroll, cap, ...rest } = plan.value;
  const submit = async (): Promise<void> => {
    const allowance = mode === "points" ? { cap } : { bankroll };
    const body = { ...rest, ...allowance, title, mode, endsAt: endsAt ?? 0 };
    route(`/tournaments/${(await answer(api.POST("/v1/tournaments", { body }))).id}`);
  };
  return (
    <SignedIn>
      <div class="reading-width">
        <Page
          title="Organise a tournament"
          lead="It costs you nothing: the tournament funds its own markets. You add them next."
        >
          <div class="card">
            <Form action="Open the tournament" submit={submit}>
              <TournamentFields {...plan} />
              <div class="inset stack">
                <Choice label="How it is played" options={MODES} {...bind(plan, "mode")} />
                {mode === "points" ? (
                  <NumberField
                    label="The most that one member can lose in a market"
                    unit="points"
                    hint="Nobody stakes anything, and scores can go below zero. The cap keeps one person from wrecking a market."
                    {...bind(plan, "cap")}
                  />
                ) : (
                  <NumberField
                    label="Each member’s bankroll"
                    unit="credits"
                    hint="It is separate from their other credits, and cannot leave the tournament."
                    {...bind(plan, "bankroll")}
                  />
                )}
              </div>
              <Check
                label="Private: only its members and this server’s admins can see it"
                checked={rest.private ?? true}
                onChange={bind(plan, "private").onChange}
              />
            </Form>
          </div>
        </Page>
      </div>
    </SignedIn>
  );
}
