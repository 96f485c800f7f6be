import type { JSX } from "preact";

import { latentAt, precisionOf, spreadOf, valueText } from "../../forecast/latent";
import { measure } from "../../lib/format";
import { useMarketContext } from "../context";
import { draftSpreads } from "./curve-editor";

export function Readout({ factor }: { factor: number }): JSX.Element {
  const { live, quoter } = useMarketContext();
  const latent = latentAt(live.market.value.latent, factor);
  const spreads = [
    ["market", "Market", spreadOf(latent)],
    ["yours", "Your bet", draftSpreads(quoter, factor).reached],
  ] as const;
  return (
    <dl class="readout">
      {spreads.map(
        ([tone, label, spread]) =>
          spread && (
            <div key={tone} class={tone}>
              <dt>{label}</dt>
              <dd>
                <b>{valueText(latent, spread.mean)}</b> ± {measure(spread.sd, precisionOf(latent))}
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}
