import type { JSX } from "preact";

import type { Schema } from "../api/types";
import { spreadOf, viewAt } from "../forecast/latent";
import { SignalChart } from "../forecast/signal-chart";
import { credits, measure, percent } from "../lib/format";
import { fineStep } from "../lib/numbers";
import { impactText } from "../market/price-impact";
import { unitOf } from "../tournament/points";
import { Figure } from "../ui/figures";
import { Notice } from "../ui/notice";
import { factorsOf, type LatentDraft } from "./market-draft";

interface Props {
  preview: Schema<"MarketPreview">;
  tournament?: Schema<"TournamentTerms">;
}

interface CostsProps extends Props {
  onPutUp: (subsidy: number) => void;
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

/** How far a small bet moves a price, and what to do if that is too far. */
function PriceImpact({ preview, tournament, onPutUp }: CostsProps): JSX.Element {
  const { tooFar, suggestedDeposit } = preview.priceImpact;
  const figure = impactText(preview.priceImpact, unitOf({ tournament }));
  if (!tooFar) return <p class="aside">{figure}.</p>;
  return (
    <Notice tone="warn">
      {figure}, which is too far.{" "}
      {suggestedDeposit ? (
        <button type="button" class="link" onClick={() => onPutUp(suggestedDeposit)}>
          Put up {credits(suggestedDeposit)}
        </button>
      ) : (
        "Put up more"
      )}
      {tournament
        ? ". It costs you nothing."
        : ", or ask fewer questions. Or open it as it is: anyone can add more later, and you can ask the house to."}
    </Notice>
  );
}

export function Costs(props: CostsProps): JSX.Element {
  const { preview, tournament } = props;
  return (
    <>
      {!tournament && (
        <dl class="lines">
          <Figure label="Deposit" note="Paid now; what is left comes back">
            {credits(preview.deposit)}
          </Figure>
          <Figure label="Expected cost" note="What traders win from it, on average">
            {credits(preview.expectedCost)}
          </Figure>
        </dl>
      )}
      <PriceImpact {...props} />
    </>
  );
}

export function Measurement(props: Props & { latent: LatentDraft }): JSX.Element | null {
  const { latent, preview } = props;
  if (preview.indicators.length === 1) return null;
  const factors = preview.latent.factors?.map((factor, index) => ({
    ...factorsOf(latent)[index],
    ...factor,
  }));
  return (
    <>
      <p class="aside">{depthText(props)}</p>
      <h3>Will the questions measure it?</h3>
      <SignalChart
        latent={{ ...preview.latent, factors }}
        measured={preview.signalToNoise}
        height={110}
      />
    </>
  );
}
