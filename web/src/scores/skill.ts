import { format } from "d3-format";

/** Skill is a small difference of Brier scores. People read it in hundredths, as points. */
export function skillText(skill: number): string {
  return format("+.1f")(skill * 100);
}

export const SKILL_MEANING =
  "Skill is how much closer to the truth someone’s odds were than both the market before them and a plain guess, in points out of 100. Zero is no better.";
