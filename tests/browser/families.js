// One small market of each model family. The first question of each is a yes/no one, "Rain?".
const yesNo = ["Rain?", "Wind?", "Frost?"].map((title, index) => ({
  title,
  probability: 0.4 + index / 10,
  loading: 0.6,
}));
const year = (number) => Date.UTC(number, 0);

const binned = [
  {
    title: "Rainfall?",
    answers: { kind: "numeric", min: 1, max: 1000, scale: "log", bins: 12, unit: "mm" },
    range: { low: 10, median: 30, high: 90 },
    loading: 0.7,
  },
  {
    title: "First snow?",
    answers: { kind: "date", min: year(2040), max: year(2050), bins: 10 },
    range: { low: year(2043), median: year(2045), high: year(2047) },
    loading: -0.5,
  },
  {
    title: "Warning?",
    answers: { kind: "ordered", levels: ["Green", "Amber", "Red"] },
    range: { low: 0, median: 1, high: 2 },
    loading: 0.6,
  },
];

const curve = {
  handle: "Where it will end up",
  dragged: (market) => market.latent.mean,
  conditional: "If it goes well",
  conditioned: ({ indicators }) => indicators[0].high.probability,
};

/**
 * Moving `handle` to the right raises what `dragged` reads from the market. `conditional` and
 * `conditioned` are the same for a slider in the first question's panel.
 */
export const FAMILIES = [
  { name: "probit", ...curve, terms: { indicators: yesNo } },
  { name: "logit", ...curve, terms: { latent: { link: "logit" }, indicators: yesNo } },
  {
    name: "numeric, date and ordered",
    ...curve,
    terms: { latent: { mean: 2035, sd: 8, unit: "year" }, indicators: [yesNo[0], ...binned] },
  },
  {
    name: "scenario",
    handle: "Wet",
    dragged: (market) => market.latent.classes[1].weight,
    conditional: "If “Wet”",
    conditioned: ({ indicators }) => indicators[0].probabilities[1],
    terms: {
      latent: {
        kind: "classes",
        classes: [
          { name: "Dry", weight: 0.5 },
          { name: "Wet", weight: 0.5 },
        ],
      },
      indicators: yesNo.map(({ title }) => ({ title, probabilities: [0.2, 0.7] })),
    },
  },
  {
    name: "factor",
    handle: "Where both will end up",
    dragged: (market) => market.latent.factors[0].mean,
    conditional: "Its link to Wetness",
    conditioned: ({ indicators }) => indicators[0].loadings[0],
    terms: {
      latent: { kind: "factors", factors: [{ name: "Wetness" }, { name: "Cold" }] },
      indicators: [
        ...yesNo.map(({ loading, ...question }) => ({ ...question, loadings: [loading, 0] })),
        ...["Ice?", "Snow?", "Skating?"].map((title) => ({
          title,
          probability: 0.3,
          loadings: [0, 0.6],
        })),
      ],
    },
  },
];

export const [probit, , mixed, scenario, factors] = FAMILIES;

/** Opens it with a new creator. `read()` gives the market as it then is. */
export async function openMarket(server, { terms }, more = {}) {
  const creator = await server.signUp();
  const market = await creator.post("/v1/markets", {
    title: "The winter",
    liquidity: 40,
    ...terms,
    ...more,
  });
  const [page, api] = [`/markets/${market.id}`, `/v1/markets/${market.id}`];
  return { ...market, creator, page, api, read: () => creator.get(api) };
}
