import type { JSX } from "preact";

import { account } from "../account/session";
import { GuestButton } from "../account/sign-in";

const BELL_CURVE = "M40 118c62 0 66-88 110-88s48 88 110 88";
const QUESTIONS = [
  ["The capital holds", "rises"],
  ["The port reopens", "rises less"],
  ["The government flees", "falls"],
] as const;

/** The idea in one moving picture: the curve slides, and the questions follow. */
function Illustration(): JSX.Element {
  return (
    <div class="illustration" aria-hidden="true">
      <svg viewBox="0 0 340 122">
        <path class="ghost market" d={BELL_CURVE} />
        <g class="slides yours">
          <path d={BELL_CURVE} />
          <circle cx="150" cy="30" r="9" />
        </g>
      </svg>
      {QUESTIONS.map(([title, motion]) => (
        <p key={title}>
          {title}
          <span class="track">
            <span class={`band yours ${motion}`} />
          </span>
        </p>
      ))}
    </div>
  );
}

export function Welcome(): JSX.Element {
  return (
    <header class="hero">
      <div class="stack">
        <h1>Bet on the big picture.</h1>
        <p class="lead">
          No single question settles how a war is going, or when AI will match us. So here many
          questions hang on one curve. Drag it, and you have bet on them all.
        </p>
        <div class="chips">
          {account.value === null && <GuestButton class="button primary" />}
          <a class="button" href="/guide">
            How it works
          </a>
        </div>
      </div>
      <Illustration />
    </header>
  );
}
