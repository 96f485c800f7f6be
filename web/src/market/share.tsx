import type { JSX } from "preact";

import type { Market } from "../api/types";
import { readPublicMarket } from "../embed/public-market";
import { useLoad } from "../lib/use-load";
import { Await } from "../ui/await";
import { CopyText } from "../ui/copy-link";
import { DialogButton } from "../ui/dialog-button";

function embedCode({ id, title, indicators }: Market): string {
  const frame = document.createElement("iframe");
  const src = `${location.origin}/embed/markets/${id}`;
  const isOneLine = indicators.length === 1 && indicators[0]?.answers.kind !== "choice";
  const height = isOneLine ? 180 : 420;
  Object.assign(frame, { src, title, width: "100%", height });
  frame.style.border = "0";
  return frame.outerHTML;
}

function Sharing({ market }: { market: Market }): JSX.Element {
  const loaded = useLoad(() => readPublicMarket(market.id), [market.id]);
  return (
    <div class="stack">
      <h3>Link</h3>
      <CopyText text={`${location.origin}/markets/${market.id}`} />
      <Await loaded={loaded}>
        {(shown) =>
          shown ? (
            <>
              <h3>Embed</h3>
              <p class="aside">Paste this into a web page to show the forecast as it changes.</p>
              <CopyText text={embedCode(market)} />
            </>
          ) : (
            <p class="aside">
              Only members can see this market, so its link has no preview and it cannot be
              embedded.
            </p>
          )
        }
      </Await>
    </div>
  );
}

export function ShareButton({ market }: { market: Market }): JSX.Element {
  return (
    <DialogButton text="Share" title="Share this market" class="link">
      {() => <Sharing market={market} />}
    </DialogButton>
  );
}
