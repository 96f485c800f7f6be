import type { JSX } from "preact";

import type { Latent, LatentView } from "../api/types";
import { latentsOf, spreadOf, spreadText, viewAt } from "./latent";
import { curveOf, LatentCurve } from "./latent-curve";
import { ScenarioBar } from "./scenario-bar";

interface Props {
  latent: Latent;
  /** What would be believed instead, if anything is supposed. */
  supposed?: LatentView;
  /** A latent to leave out. */
  except?: number;
}

/** The scenarios, or each latent's curve, as they are or would be. */
export function Outlook({ latent, supposed, except }: Props): JSX.Element {
  if (latent.kind === "classes")
    return <ScenarioBar named scenarios={(supposed ?? latent).classes} />;
  return (
    <>
      {latentsOf(latent).map((one, factor) => {
        const view = supposed && viewAt(supposed, factor);
        return (
          factor !== except && (
            <div key={factor}>
              <p>
                {latent.factors ? `“${one.name ?? ""}”` : "It"} {view ? "would be" : "is now"}{" "}
                <b>{spreadText(one, spreadOf(view ?? one))}</b>.
              </p>
              <LatentCurve latent={one} height={130} changed={view && curveOf(view)} />
            </div>
          )
        );
      })}
    </>
  );
}
