// A stand-in for Manifold's API on loopback, with invented markets in its shapes.
import { once } from "node:events";
import { createServer } from "node:http";

let made = 0;

function manifoldMarket(outcomeType, fields) {
  const slug = `invented-${++made}`;
  return {
    id: `id${made}`,
    slug,
    url: `https://manifold.markets/someone/${slug}`,
    creatorUsername: "someone",
    question: "Will the ferry run?",
    textDescription: "By the harbour's notice.",
    description: { type: "doc", content: [] },
    isResolved: false,
    outcomeType,
    ...fields,
  };
}

// `p` is a pool parameter, and not the price.
export const binaryMarket = (fields) =>
  manifoldMarket("BINARY", {
    mechanism: "cpmm-1",
    probability: 0.2,
    p: 0.5,
    pool: { YES: 400, NO: 100 },
    ...fields,
  });

export const pseudoNumericMarket = (fields) =>
  binaryMarket({ outcomeType: "PSEUDO_NUMERIC", ...fields });

/** `answers` are `[text, probability, midpoint?]`. */
export function choiceMarket(outcomeType, shouldAnswersSumToOne, answers) {
  return manifoldMarket(outcomeType, {
    mechanism: "cpmm-multi-1",
    shouldAnswersSumToOne,
    answers: answers.map(([text, probability, midpoint], index) => ({
      id: `answer${index}`,
      index,
      createdTime: Date.UTC(2024, 0, 1),
      isOther: shouldAnswersSumToOne && text === "Other",
      text,
      probability,
      midpoint,
    })),
  });
}

/** Serves `markets`, which tests change in place. While `failure` is set, it answers with that. */
export async function startManifold() {
  const mock = { markets: [], calls: [], failure: undefined };
  const server = createServer(({ url }, response) => {
    mock.calls.push({ url, at: Date.now() });
    if (mock.failure) return response.writeHead(...mock.failure).end("Slow down");
    // Only this route has the weights of several winners, which a test sets as `weights`.
    const { weights } = mock.markets.find(({ id }) => url === `/v0/market/${id}/prob`) ?? {};
    if (weights) return response.end(JSON.stringify({ answerProbs: weights }));
    const found = mock.markets.find(
      ({ id, slug }) => url === `/v0/market/${id}` || url === `/v0/slug/${slug}`,
    );
    response
      .writeHead(found ? 200 : 404)
      .end(JSON.stringify(found ?? { message: "Contract not found" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  mock.url = `http://127.0.0.1:${server.address().port}`;
  mock.add = (market) => (mock.markets.push(market), market);
  return mock;
}
