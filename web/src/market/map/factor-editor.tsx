import type { JSX } from "preact";

import { pairsOf } from "../../forecast/moments";
import { latentAt, latentsOf } from "../../forecast/latent";
import { useQuery } from "../../lib/use-query";
import { Choice } from "../../ui/choice";
import { useMarket } from "../context";
import { CurveEditor } from "../latent/curve-editor";
import { Readout } from "../latent/readout";
import { FactorMap } from "./map";

/** A map of any pair of the latents, or one latent's own curve. */
export function FactorEditor(): JSX.Element {
  const { latent } = useMarket();
  const [wanted, choose] = useQuery("view");
  const latents = latentsOf(latent);
  const nameOf = (factor: number): string => latentAt(latent, factor).name ?? "";
  const maps = pairsOf(latents.length).map((pair) => ({
    key: `map${pair.index}`,
    text: latents.length === 2 ? "Map" : `${nameOf(pair.across)} × ${nameOf(pair.up)}`,
    editor: <FactorMap pair={pair} />,
  }));
  const curves = latents.map((_, factor) => ({
    key: `curve${factor}`,
    text: nameOf(factor),
    editor: (
      <>
        <Readout factor={factor} />
        <CurveEditor factor={factor} />
      </>
    ),
  }));
  const views = [...maps, ...curves];
  const view = views.find(({ key }) => key === wanted) ?? views[0];
  return (
    <>
      <Choice
        label="View"
        options={views.map(({ key, text }) => [key, text])}
        value={view?.key ?? ""}
        onChange={choose}
      />
      {view?.editor}
    </>
  );
}
