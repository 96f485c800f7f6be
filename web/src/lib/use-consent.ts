import { useRef, useState } from "preact/hooks";

export interface Consent<Quote> {
  /** The first quote for these terms, or the one last accepted. */
  agreed?: Quote;
  /** Set while the latest quote is outside what was agreed. Nothing may be sent until it is called. */
  accept?: () => void;
}

/**
 * Keeps a quote from changing under the button that confirms it. `latest` is undefined until there
 * is a quote for these very `terms`, which are what the person chose. With `followsGains`, a clearly
 * better quote becomes the agreed one, for a page that shows it.
 */
export function useConsent<Quote>(
  terms: unknown,
  latest: Quote | undefined,
  covers: (agreed: Quote, latest: Quote) => boolean,
  { followsGains = false } = {},
): Consent<Quote> {
  const held = useRef<{ terms: unknown; quote?: Quote }>({ terms });
  const [, setAccepted] = useState<Quote>();
  if (held.current.terms !== terms) held.current = { terms };
  if (latest === undefined) return {};
  const agreed = (held.current.quote ??= latest);
  if (covers(agreed, latest)) {
    if (followsGains && !covers(latest, agreed)) held.current.quote = latest;
    return { agreed: held.current.quote };
  }
  return {
    agreed,
    accept: () => {
      held.current.quote = latest;
      setAccepted(latest);
    },
  };
}
