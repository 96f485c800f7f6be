import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { answer, api, at } from "../../api/client";
import type { Answers, Market, Schema } from "../../api/types";
import { estimateText } from "../../forecast/answers";
import { useLoad } from "../../lib/use-load";

const REFRESH_MS = 30_000;

/** Manifold's prices of the market's mirrored questions, by question id. */
export function useSourcePrices({ id, indicators }: Market): Map<string, Schema<"SourcePrice">> {
  const mirrored = indicators.filter(({ source }) => source).length;
  const { value, reload } = useLoad(
    mirrored > 0 ? () => answer(api.GET("/v1/markets/{id}/sources", at(id))) : undefined,
    [mirrored],
  );
  useEffect(() => {
    const timer = mirrored > 0 ? setInterval(reload, REFRESH_MS) : undefined;
    return () => clearInterval(timer);
  }, [mirrored]);
  return new Map(value?.items.map((price) => [price.questionId, price]));
}

interface Props {
  source: Schema<"Source">;
  answers: Answers;
  price?: Schema<"SourcePrice">;
}

export function SourcePrice({ source, answers, price }: Props): JSX.Element {
  const seen = (price?.probability ?? price?.range ?? price?.distribution) !== undefined;
  return (
    // The address is a user's text, so it is only followed if it is a web page's.
    <a
      class="source"
      href={/^https?:\/\//.test(source.url) ? source.url : undefined}
      target="_blank"
      rel="noopener noreferrer"
    >
      On Manifold{seen && `: ${estimateText(answers, price)}`}
      {price?.needsResolver && " (resolved there; needs an answer here)"}
    </a>
  );
}
