// The API words its refusals for programmers. This puts them in the words that the pages use.
import { capitalised, credits, exact } from "../lib/format";
import type { Schema } from "./types";

type Refused = Schema<"Error">;

/** Writes a number in the unit of the field that it is a limit of. */
export type LimitText = (limit: number) => string;

type Rewording = string | ((parts: string[], limitText: LimitText) => string);

const BY_CODE: Partial<Record<Schema<"ErrorCode">, string>> = {
  unauthenticated: "Sign in to do this.",
  versionConflict: "The market has just moved. Check the new figures, and try again.",
  stakeTooHigh: "The stake has just risen. Check the new figures, and try again.",
  sharesTooFew: "The price has just risen. Check the new figures, and try again.",
  depositTooHigh: "The deposit has just risen. Check the new figure, and try again.",
  priceAtLimit: "That answer’s price is as high as a price can go.",
  notDraggable: "A scale can only be dragged while three questions that follow it are open.",
  scaleLimit: "The market cannot go that far.",
  tooSharp:
    "That is too much for one market to price. Use fewer steps, weaker links or less extreme chances.",
  manifoldOff: "This server is not set up to call Manifold. Paste the market’s saved JSON.",
  oidcUnavailable:
    "The sign-in provider cannot be used just now. Try again later, or tell whoever runs this site.",
  rateLimited: "That was too many tries at once. Wait a moment, and try again.",
  bodyTooLarge: "That is too large to send.",
  storageUnavailable: "The server cannot reach its database. Try again in a moment.",
};

/** The first that matches the API's message is used. */
const REWORDINGS: [RegExp, Rewording][] = [
  [
    /^(the \w+) is ([\d.]+) credits, and your balance is ([\d.]+)/,
    ([what = "", cost, held]) =>
      `${what} is ${credits(Number(cost))} credits, and you have ${credits(Number(held))}`,
  ],
  [
    /must be between (\S+) and ([^\s,]+)/,
    ([low, high], text) => `must be from ${text(Number(low))} to ${text(Number(high))}`,
  ],
  [/is (required|needed)$|must not be empty$|must be given, and not both/, "must be filled in"],
  [/must be a future time/, "must be in the future"],
  [/must be after startsAt/, "must be after the start"],
  [/must be a date/, "must be a date with a year of four digits"],
  [/must be 1 to \d+ bytes long/, "must be filled in, and fairly short"],
  [/must be above min/, "must be above the other end of the chart"],
  [/on a log axis/, "must be above 0 on a scale of multiples"],
  [/must not be (above|below) the median/, ([side = ""]) => `must not be ${side} the best guess`],
  [
    /must not be (below|above) (min|max), where/,
    ([side = ""]) => `must not be ${side} the closed end of the chart`,
  ],
  [/lies beyond an end at which/, "lies beyond an end that the question rules out"],
  [/must hold probabilities from 0 to 1/, "must each be from 0% to 100%"],
  [/levels must number 3 to \d+, not 2/, "list three or more, or make it a yes or no question"],
  [/bins above low/, "makes the range too narrow or too wide for its chart"],
  [/or is too narrow or wide/, "lies too far outside the chart, or is too narrow for its steps"],
  [/too far outside the question's range/, "lies too far outside the chart"],
  [/must have `from`, `to` or both/, "needs a start, an end or both"],
  [/must be above `from`/, "must be above the start of the range"],
  [/must sum to 1/, "must add up to 100%"],
  [/classes must number (\d+ to \d+)/, ([limits = ""]) => `a market needs ${limits} scenarios`],
  [
    /indicators must number \d+ to (\d+)/,
    ([most]) => `a market needs 1 to ${exact(Number(most))} questions`,
  ],
  [/levels must number (\d+ to \d+)/, ([limits = ""]) => `list ${limits} of them`],
  [
    /must include at least three with a loading/,
    "link at least three questions to the big picture, or keep just one question. Those with “No link” do not count",
  ],
  [
    /for each latent, three that follow it most.*latent (\d)/,
    ([scale = ""]) =>
      `each scale needs three questions that follow it more than any other, and scale ${scale} has fewer`,
  ],
  [
    /too nearly the same proportions/,
    "the questions’ links are too alike to tell the scales apart",
  ],
  [/must together, with the latents' correlation/, "these links are too strong together"],
  [/needs a loading beyond/, "would link the question more closely than is possible"],
  [/needs a probability, before any evidence/, "is too extreme, given the answers so far"],
  [/contradict each other/, "the three scales cannot all be related in these ways"],
  [/questionId names a question that is closed/, "that question is closed"],
  [/currentPassword is wrong/, "that is not your password"],
  [/must be the URL, slug or id/, "must be the address of a market on manifold.markets"],
];

/** A file's refusals name its own lines and columns, but some advise on the command line. */
function fileText(message: string): string {
  return message
    .replace(/, or give --.*/, "")
    .replace(/only `lavex.*` reads/, "this page cannot read");
}

const TERMS: Partial<Record<string, string>> = {
  latent: "scale",
  indicator: "question",
  loading: "link",
  bin: "step",
};

/** What the pages call an input, by the last name in its path. */
const INPUTS: Partial<Record<string, string>> = {
  amount: "The amount",
  bins: "The number of steps",
  budget: "The amount",
  closesAt: "The closing time",
  distribution: "The chances",
  distributions: "The chances",
  endsAt: "The end",
  expiresAt: "The end",
  high: "The high end",
  indicators: "The questions",
  levels: "The answers",
  loading: "Its link",
  loadings: "Its links",
  low: "The low end",
  max: "The top of the chart",
  mean: "The centre",
  median: "The best guess",
  min: "The bottom of the chart",
  outcome: "The answer",
  probabilities: "The chance",
  probability: "The chance",
  questionId: "The question",
  ranges: "The range",
  regions: "The range",
  sd: "The width",
  startsAt: "The start",
  subsidy: "The deposit",
  weights: "The chances",
};

/** A clause that needs a subject, which is the field that it is shown at. */
const PREDICATE = /^(must|is|are|needs|lies|makes|would|belongs|cannot|does|appears) /;

function clauseOf({ code, message, details: { field } }: Refused, limitText: LimitText): string {
  const known = BY_CODE[code];
  if (known) return known;
  if (code === "invalidFile") return fileText(message);
  for (const [pattern, rewording] of REWORDINGS) {
    const parts = pattern.exec(message)?.slice(1);
    if (parts) return typeof rewording === "string" ? rewording : rewording(parts, limitText);
  }
  if (!field || !message.startsWith(field) || code === "nameTaken") return message;
  return message
    .slice(field.length)
    .replace(/^: (\w+ (?=must |is ))?|^ /, "")
    .replace(/\b(latent|indicator|loading|bin)(?=s?\b)/g, (term) => TERMS[term] ?? term);
}

function sentence(text: string): string {
  return capitalised(text) + (/[.?!]$/.test(text) ? "" : ".");
}

/** For showing at the field that is at fault: "Must be in the future." */
export function problemText(refused: Refused, limitText: LimitText = exact): string {
  return sentence(clauseOf(refused, limitText).replace(/^(is|are) /, ""));
}

export function questionAt(field: string): number | undefined {
  const position = /^indicators\[(\d+)]/.exec(field)?.[1];
  return position === undefined ? undefined : Number(position);
}

/** For showing by itself: "Question 3: The closing time must be in the future." */
export function refusalText(refused: Refused): string {
  const { field = "" } = refused.details;
  const name = /(\w+)(\[\d+])*$/.exec(field)?.[1] ?? "";
  const clause = clauseOf(refused, name.startsWith("probabilit") ? percentLimit : exact);
  const subject = INPUTS[name] ?? (/^[a-z]+$/.test(name) ? `The ${name}` : "That");
  const position = questionAt(field);
  const question = position === undefined ? "" : `Question ${position + 1}: `;
  return question + sentence(PREDICATE.test(clause) ? `${subject} ${clause}` : clause);
}

export function percentLimit(limit: number): string {
  return `${exact(100 * limit)}%`;
}
