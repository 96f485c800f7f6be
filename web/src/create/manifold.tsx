import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { server } from "../account/session";
import { answer, api } from "../api/client";
import type { NewIndicator } from "../api/types";
import { estimateText, YES_NO } from "../forecast/answers";
import { Check, TextField } from "../ui/fields";
import { Form } from "../ui/form";

interface Props {
  /** Lets only one answer be picked. */
  single?: boolean;
  onPick: (questions: NewIndicator[]) => void;
}

function Picker({ found, single, onPick }: Props & { found: NewIndicator[] }): JSX.Element {
  const [picked, setPicked] = useState(found.slice(0, 1));
  return (
    <Form action="Add these" disabled={picked.length === 0} submit={async () => onPick(picked)}>
      <p>That market has several answers. Which do you want?</p>
      {found.map((question, index) => (
        <Check
          key={index}
          label={`${question.title ?? ""} (${estimateText(question.answers ?? YES_NO, question)})`}
          checked={picked.includes(question)}
          onChange={(wanted) =>
            setPicked(
              found.filter((other) =>
                other === question ? wanted : !single && picked.includes(other),
              ),
            )
          }
        />
      ))}
    </Form>
  );
}

/** Finds a Manifold market by its address, or reads its saved JSON. */
export function ManifoldForm({ single, onPick }: Props): JSX.Element {
  const [text, setText] = useState("");
  const [found, setFound] = useState<NewIndicator[]>();
  const lookUp = async (): Promise<void> => {
    const body = text.trim().startsWith("{") ? { saved: text } : { market: text.trim() };
    const { items } = await answer(api.POST("/v1/manifold/indicators", { body }));
    if (items.length > 1) setFound(items);
    else onPick(items);
  };
  if (found) return <Picker {...{ found, single, onPick }} />;
  return (
    <Form action="Look it up" submit={lookUp}>
      <TextField
        label={
          server.value?.manifold ? "Its address, slug or id, or its saved JSON" : "Its saved JSON"
        }
        hint={
          server.value?.manifold
            ? "It opens at Manifold’s price, and resolves when Manifold does."
            : "This server is not set up to call Manifold, so it cannot look the market up or follow it."
        }
        name="market"
        rows={3}
        required
        value={text}
        onChange={setText}
      />
    </Form>
  );
}
