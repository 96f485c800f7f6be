import type { JSX } from "preact";

import type { Schema } from "../api/types";
import { spreadOf, viewAt } from "../forecast/latent";
import { SignalChart } from "../forecast/signal-chart";
import { credits, measure, percent } from "../lib/format";
import { fineStep } from "../lib/numbers";
import { unitOf } from "../tournament/points";
import { Figure } from "../ui/figures";
import { factorsOf, type LatentDraft } from "./market-draft";

interface Props {
  preview: Schema<"MarketPreview">;
  tournament?: Schema<"TournamentTerms">;
}

function depthText({ preview: { hundredCredits, latent }, tournament }: Props): string {
  const { means, mean = means?.[0], weights, price } = hundredCredits;
  const first = spreadOf(viewAt(latent, 0));
  const precision = fineStep(3 * first.sd);
  const [scenario] = latent.classes ?? [];
  const moves = [
    mean !== undefined &&
      `the ${means ? "first scale" : "curve"} from ${measure(first.mean, precision)} to ${measure(mean, precision)}`,
    scenario &&
      weights?.[0] !== undefined &&
      `“${scenario.name}” from ${percent(scenario.weight)} to ${percent(weights[0])}`,
    price && `one question from ${percent(price.from)} to ${percent(price.to)}`,
  ].filter(Boolean);
  return moves.length > 0
    ? `A bet of 100 ${unitOf({ tournament })} would move ${moves.join(", or ")}.`
    : "";
}

export function Costs(props: Props): JSX.Element {
  const { preview } = props;
  return (
    <>
      {!props.tournament && (
        <dl class="lines">
          <Figure label="Deposit" note="Paid now; what is left comes back">
            {credits(preview.deposit)}
          </Figure>
          <Figure label="Expected cost" note="What traders win from it, on average">
            {credits(preview.expectedCost)}
          </Figure>
        </dl>
      )}
      <p class="aside">{depthText(props)}</p>
    </>
  );
}

export function Measurement({
  latent,
  preview,
}: Props & { latent: LatentDraft }): JSX.Element | null {
  if (preview.indicators.length === 1) return null;
  const factors = preview.latent.factors?.map((factor, index) => ({
    ...factorsOf(latent)[index],
    ...factor,
  }));
  return (
    <>
      <h3>Will the questions measure it?</h3>
      <SignalChart
        latent={{ ...preview.latent, factors }}
        measured={preview.signalToNoise}
        height={110}
      />
    </>
  );
}
