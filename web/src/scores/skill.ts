import { format } from "d3-format";

/** Skill is a small difference of scores. People read it in hundredths, as points. */
export function skillText(skill: number): string {
  return format("+.1f")(skill * 100);
}

export const SKILL_MEANING =
  "Skill is how much likelier someone’s bets made the right answer, in points per question. Zero is no better than the market was without them, and +69 doubles the chance.";
