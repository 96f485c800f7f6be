import { range } from "d3-array";

import type { LatentView } from "../api/types";
import type { Point } from "../charts/marks";

/** The joint belief about several latents. */
export interface Moments {
  means: number[];
  sds: number[];
  correlations: number[];
}

/** Two of the latents, and where their correlation stands in the list. */
export interface Pair {
  across: number;
  up: number;
  index: number;
}

export const FIRST_PAIR: Pair = { across: 0, up: 1, index: 0 };

export function pairsOf(latents: number): Pair[] {
  const all = [FIRST_PAIR, { across: 0, up: 2, index: 1 }, { across: 1, up: 2, index: 2 }];
  return all.filter(({ up }) => up < latents);
}

export function momentsOf({ factors = [], correlations = [] }: LatentView): Moments {
  return { means: factors.map(({ mean }) => mean), sds: factors.map(({ sd }) => sd), correlations };
}

/** The joint distribution of one pair of latents. */
export interface Ellipse {
  x: number;
  y: number;
  sdX: number;
  sdY: number;
  correlation: number;
}

export function ellipseOf(
  { means, sds, correlations }: Moments,
  { across, up, index }: Pair,
): Ellipse {
  const [x = 0, y = 0, sdX = 1, sdY = 1] = [means[across], means[up], sds[across], sds[up]];
  return { x, y, sdX, sdY, correlation: correlations[index] ?? 0 };
}

export function withEllipse(
  moments: Moments,
  { across, up, index }: Pair,
  ellipse: Ellipse,
): Moments {
  return {
    means: moments.means.with(across, ellipse.x).with(up, ellipse.y),
    sds: moments.sds.with(across, ellipse.sdX).with(up, ellipse.sdY),
    correlations: moments.correlations.with(index, ellipse.correlation),
  };
}

/** The points that lie `radius` standard deviations from the centre. */
export function outlineOf({ x, y, sdX, sdY, correlation }: Ellipse, radius: number): Point[] {
  return range(73).map((step) => {
    const angle = (step * Math.PI) / 36;
    return [
      x + radius * sdX * Math.cos(angle),
      y + radius * sdY * Math.cos(angle - Math.acos(correlation)),
    ];
  });
}

export function correlationText(correlation: number): string {
  const size = Math.abs(correlation);
  if (size < 0.1) return "are unrelated";
  const degree = size < 0.35 ? "a little" : size < 0.65 ? "somewhat" : "strongly";
  return `${correlation > 0 ? "go together" : "pull apart"} ${degree}`;
}
