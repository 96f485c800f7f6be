import type { ComponentChildren, JSX } from "preact";

import type { Answers, Estimate, Schema } from "../api/types";
import { Shortlist } from "../ui/shortlist";
import { Band, Thumb, Tick, Track } from "../ui/track";
import {
  axisOf,
  centreOf,
  changeTexts,
  estimateText,
  movedTo,
  outcomeText,
  YES_NO,
} from "./answers";
import { reweighted } from "./latent";

export const ANSWERS_AT_FIRST = 5;

interface Props {
  answers: Answers;
  estimate: Estimate;
  /** What it would become. */
  changed?: Estimate;
}

function Marks({
  answers,
  estimate,
  changed,
  tone = "market",
}: Props & { tone?: string }): JSX.Element {
  const { shareOf } = axisOf(answers);
  const [was, now] = [shareOf(centreOf(estimate)), shareOf(centreOf(changed ?? estimate))];
  const range = (changed ?? estimate).range;
  const moved = Math.abs(now - was) > 0.002;
  if (!range) {
    return (
      <>
        {moved && (
          <Band from={0} to={Math.max(was, now)} tone={now < was ? "faint yours" : "yours"} />
        )}
        <Band from={0} to={Math.min(was, now)} tone={tone} />
      </>
    );
  }
  return (
    <>
      <Band
        from={shareOf(range.low)}
        to={shareOf(range.high)}
        tone={`faint ${moved ? "yours" : tone}`}
      />
      <Tick at={was} tone={tone} />
      {moved && <Tick at={now} tone="yours" />}
    </>
  );
}

export function EstimateBar(props: Props): JSX.Element {
  return (
    <Track>
      <Marks {...props} />
    </Track>
  );
}

interface ChangeProps {
  was: string;
  now?: string;
  /** What was aimed at, by a bet that stops short. */
  asked?: string;
}

/** "62%", "62% → 70%", or "62% → 70% (asked 80%)". */
export function Change({ was, now = was, asked = now }: ChangeProps): JSX.Element {
  if (now === was && asked === was) return <b class="reading">{was}</b>;
  return (
    <span class="change">
      <span class="was">{was}</span>
      <span class="unseen"> becomes </span>
      <b class="reading">{now}</b>
      {asked !== now && <span class="asked"> (asked {asked})</span>}
    </span>
  );
}

export function EstimateChange({ answers, estimate, changed }: Props): JSX.Element {
  const [was = "", now] = changed
    ? changeTexts(answers, estimate, changed)
    : [estimateText(answers, estimate)];
  return <Change {...{ was, now }} />;
}

interface SliderProps extends Props {
  label: string;
  /** What is shown above it, if not the label. */
  caption?: ComponentChildren;
  tone?: string;
  /** How far towards `changed` a bet gets, if it stops short. */
  reached?: Estimate;
  /** Absent where it cannot be moved. */
  onChange?: (estimate: Estimate) => void;
}

/** A probability or a median to drag. */
function CentreSlider(props: SliderProps): JSX.Element {
  const { answers, label, onChange } = props;
  const shown = props.changed ?? props.estimate;
  const share = axisOf(answers).shareOf(centreOf(shown));
  const reached = props.changed && (props.reached ?? props.changed);
  const text = (estimate?: Estimate) => estimate && estimateText(answers, estimate);
  return (
    <div class="slider">
      <span class="caption">{props.caption ?? label}</span>
      <Change
        was={estimateText(answers, props.estimate)}
        now={text(reached)}
        asked={text(props.changed)}
      />
      <Track live>
        <Marks {...props} changed={reached} />
        {onChange && (
          <Thumb
            label={label}
            tone={props.changed ? "yours" : (props.tone ?? "market")}
            value={share}
            text={estimateText(answers, shown)}
            // A price that is already beyond 1% or 99% can stay there.
            min={Math.min(0.01, share)}
            max={Math.max(0.99, share)}
            step={0.01}
            onChange={(next) => onChange(movedTo(answers, shown, next))}
          />
        )}
      </Track>
    </div>
  );
}

/** Each answer's chance. Raising one lowers the others in proportion. */
function ChoiceSliders(props: SliderProps): JSX.Element {
  const { answers, label, caption, tone, estimate, changed, reached, onChange } = props;
  const shown = (changed ?? estimate).distribution ?? [];
  const at = (place: number, { distribution }: Estimate = {}): Estimate | undefined =>
    distribution && { probability: distribution[place] };
  return (
    <div class="choice-sliders" role="group" aria-label={label}>
      <p class="caption">{caption ?? label}</p>
      <Shortlist items={answers.levels ?? []} first={ANSWERS_AT_FIRST}>
        {(names) =>
          names.map((name, place) => (
            <CentreSlider
              key={place}
              label={`${label}: ${name}`}
              {...{ tone, caption: name, answers: YES_NO }}
              estimate={at(place, estimate) ?? {}}
              changed={at(place, changed)}
              reached={at(place, reached)}
              onChange={
                onChange &&
                (({ probability = 0 }) =>
                  onChange({ distribution: reweighted(shown, place, probability) }))
              }
            />
          ))
        }
      </Shortlist>
    </div>
  );
}

export function EstimateSlider(props: SliderProps): JSX.Element {
  return props.answers.kind === "choice" ? (
    <ChoiceSliders {...props} />
  ) : (
    <CentreSlider {...props} />
  );
}

export function OutcomeBadge(props: { answers: Answers; outcome: Schema<"Outcome"> }): JSX.Element {
  const tones: Record<string, string> = { YES: "yes", NO: "no", NA: "" };
  const tone = typeof props.outcome === "string" ? tones[props.outcome] : undefined;
  return (
    <span class={`badge ${tone ?? "market"}`}>{outcomeText(props.answers, props.outcome)}</span>
  );
}
