import { extent, max, sort } from "d3-array";
import type { JSX } from "preact";

import type { LatentView, Schema } from "../api/types";
import { Density, Rule } from "../charts/marks";
import { Plot } from "../charts/plot";
import { count, measure } from "../lib/format";
import { Notice } from "../ui/notice";
import { Shortlist } from "../ui/shortlist";
import { Band, Tick, Track } from "../ui/track";
import { tickText } from "./latent";

interface Props {
  latent: LatentView;
  measured: Schema<"SignalToNoise">;
  height: number;
}

function Verdict({ measured: { ratio, moreQuestions } }: Props): JSX.Element {
  const figure = `Signal to noise is ${measure(ratio, 0.01)}`;
  if (ratio >= 1)
    return (
      <Notice tone="good">
        {figure}. The answers will say more about the big picture than about luck.
      </Notice>
    );
  return (
    <Notice tone="warn">
      {figure}, so luck will weigh more than the big picture.{" "}
      {moreQuestions === undefined
        ? "It needs questions that follow the big picture more closely."
        : `${count(moreQuestions, "more question")} like these would bring it to 1.`}
    </Notice>
  );
}

function Curve({ points, height }: { points: Schema<"SignalCurve">; height: number }): JSX.Element {
  const [from = 0, to = 1] = extent(points, ({ y }) => y);
  const ceiling = Math.max(1.3, 1.1 * (max(points, ({ ratio }) => ratio) ?? 0));
  return (
    <Plot
      label="Signal to noise, by where it ends up"
      height={height}
      x={{ domain: [from, to], format: tickText }}
      y={{ domain: [0, ceiling], format: tickText }}
    >
      {(frame) => (
        <>
          <Density frame={frame} tone="market" points={points.map(({ y, ratio }) => [y, ratio])} />
          <Rule frame={frame} y={1} text="Enough" />
        </>
      )}
    </Plot>
  );
}

function Contrasts({ latent: { classes = [] }, measured: { contrasts } }: Props): JSX.Element {
  const ceiling = Math.max(2, ...contrasts.map(({ ratio }) => ratio));
  return (
    <Shortlist items={sort(contrasts, ({ ratio }) => ratio)} first={6}>
      {(shown) => (
        <div class="sliders">
          {shown.map(({ first, second, ratio }) => (
            <div key={[first, second].join()} class="slider">
              <span class="caption">
                Telling “{classes[first]?.name}” from “{classes[second]?.name}”
              </span>
              <b class="reading">{measure(ratio, 0.1)}</b>
              <Track>
                <Band from={0} to={ratio / ceiling} tone="market" />
                <Tick at={1 / ceiling} tone="plain" />
              </Track>
            </div>
          ))}
        </div>
      )}
    </Shortlist>
  );
}

export function SignalChart(props: Props): JSX.Element {
  const { latent, measured, height } = props;
  const curves = measured.curves ?? [measured.points];
  return (
    <>
      {latent.classes ? (
        <Contrasts {...props} />
      ) : (
        curves.map((points, factor) => (
          <div key={factor}>
            {curves.length > 1 && <p class="aside">{latent.factors?.[factor]?.name}</p>}
            <Curve {...{ points, height }} />
          </div>
        ))
      )}
      <Verdict {...props} />
    </>
  );
}
