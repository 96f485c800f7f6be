import { groups } from "d3-array";
import type { JSX } from "preact";

import type { Frame } from "../../charts/plot";
import type { Ellipse } from "../../forecast/moments";

export interface Arrow {
  questionId: string;
  title: string;
  /** Its loadings on the two latents of the map. */
  across: number;
  up: number;
}

/** An arrow's length at a loading of 1, in standard deviations. */
const REACH = 3.2;
const GAP_PX = 22;
const HEAD = "m-8 -3.5l8 3.5l-8 3.5z";

interface Props {
  frame: Frame;
  ellipse: Ellipse;
  arrows: Arrow[];
  chosen: string | undefined;
  onPoint: (questionId: string | undefined) => void;
  onChoose: (questionId: string) => void;
}

/** Each question points the way in which it becomes more likely. */
export function Arrows({ frame, ellipse, arrows, chosen, onPoint, onChoose }: Props): JSX.Element {
  const [x, y] = [frame.x(ellipse.x), frame.y(ellipse.y)];
  const drawn = arrows.map((arrow) => {
    const dx = frame.x(ellipse.x + REACH * arrow.across * ellipse.sdX) - x;
    const dy = frame.y(ellipse.y + REACH * arrow.up * ellipse.sdY) - y;
    return { ...arrow, length: Math.hypot(dx, dy), degrees: (Math.atan2(dy, dx) * 180) / Math.PI };
  });
  // Arrows that point the same way are laid side by side, so that each can be picked.
  const bundles = groups(
    drawn.filter(({ length }) => length > GAP_PX + 8),
    ({ degrees }) => Math.round((degrees + 360) / 8) % 45,
  );
  return (
    <>
      {bundles.flatMap(([, bundle]) =>
        bundle.map(({ questionId, length, degrees }, order) => {
          const aside = (order - (bundle.length - 1) / 2) * Math.min(10, 70 / bundle.length);
          return (
            <g
              key={questionId}
              class={questionId === chosen ? "arrow chosen" : "arrow"}
              transform={`translate(${x},${y}) rotate(${degrees}) translate(0,${aside})`}
              onPointerEnter={() => onPoint(questionId)}
              onPointerLeave={() => onPoint(undefined)}
              onClick={() => onChoose(questionId)}
            >
              <rect x={GAP_PX} y={-5} width={length - GAP_PX} height={10} />
              <path d={`M${GAP_PX} 0H${length}${HEAD}`} />
            </g>
          );
        }),
      )}
    </>
  );
}
