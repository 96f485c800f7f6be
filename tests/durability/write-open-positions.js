// Has a released program store an exchange in mid-life, and records what it shows and pays.
//
//   node tests/durability/write-open-positions.js PROGRAM NAME
//
// writes NAME.db.gz and NAME.json in this folder. It needs a C compiler.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const [program, name] = process.argv.slice(2);
if (!name) throw new Error("usage: write-open-positions.js PROGRAM NAME");
process.env.LAVEX_BIN = resolve(program);
const { eventually, scratchFolder, startServer } = await import("../support/index.js");
const { beliefIn, readEach, serveStored, settle, shown } = await import("./stored-exchange.js");

const GRANT = 5000;
const year = (number) => Date.UTC(number, 0, 1);
const spread = (median, width) => ({ median, low: median - width, high: median + width });

// Each market has all of these. The title says what becomes of a question, if it does not stay open.
const QUESTIONS = [
  { title: "capital", probability: 0.7, loading: 0.8 },
  { title: "port", probability: 0.55, loading: 0.7 },
  { title: "coup", probability: 0.2, loading: -0.5 },
  {
    title: "number",
    answers: { kind: "numeric", min: 0, max: 60, bins: 6 },
    range: spread(30, 15),
    loading: 0.6,
  },
  {
    title: "date",
    answers: { kind: "date", min: year(2030), max: year(2035), bins: 5 },
    range: spread(year(2032), year(2032) - year(2030)),
    loading: -0.4,
  },
  {
    title: "level",
    answers: { kind: "ordered", levels: ["low", "middling", "high"] },
    range: spread(1, 0.9),
    loading: 0.5,
  },
  { title: "closed", probability: 0.4, loading: 0.6 },
  { title: "provisional", probability: 0.6, loading: 0.5 },
  { title: "corrected", probability: 0.35, loading: 0.55 },
  { title: "final", probability: 0.5, loading: 0.65 },
  { title: "void", probability: 0.45, loading: -0.6 },
];
const ADDED = { title: "added", probability: 0.3, loading: 0.45 };
const at = (title) => [...QUESTIONS, ADDED].findIndex((question) => question.title === title);

const ANSWER_SETS = {
  "the provisional answers stand": {
    ...{ capital: "YES", port: "YES", coup: "NO", number: 42, date: year(2031), level: 2 },
    ...{ closed: "YES", provisional: "YES", corrected: "NO", added: "YES", lone: "YES" },
  },
  "numbers end in their tails": {
    ...{ capital: "NO", port: "YES", coup: "YES", number: -3, date: year(2050), level: 0 },
    ...{ closed: "NO", provisional: "YES", corrected: "NO", added: "NO", lone: "NO" },
  },
  "the provisional answers are corrected": {
    ...{ capital: "YES", port: "NO", coup: "NO", number: 75, date: year(2033), level: 1 },
    ...{ closed: "NO", provisional: "NO", corrected: "YES", added: "YES", lone: "YES" },
  },
};

const onQuestion = (kind, title, fields) => ({ kind, index: at(title), ...fields });
const news = (title, probability) => onQuestion("news", title, { probability });
const drag = (mean, sd, more) => ({ kind: "latent", mean, sd, ...more });

// A family has its `latent`, its own `form` of a question, and the moves that only it allows:
// `lean(x)` moves the latent as a whole, and `own(x)` lists the rest.
const continuous = (link) => ({
  latent: { link },
  form: (question) => question,
  lean: (x) => drag(x, 1 - x * x),
  own: (x) => [
    onQuestion("curve", "port", { low: 0.15 + x / 5, high: 0.9 }),
    onQuestion("conditional", "capital", { given: { from: 0 }, probability: 0.85 + x / 5 }),
  ],
});

const FAMILIES = {
  probit: continuous("probit"),
  logit: continuous("logit"),
  scenarios: {
    latent: {
      kind: "classes",
      classes: [
        { name: "War", weight: 0.45 },
        { name: "Peace", weight: 0.55 },
      ],
    },
    form({ probability, range, loading, ...question }, scenarios = 2) {
      const sides = [-loading, loading, 0].slice(0, scenarios);
      if (!range) return { ...question, probabilities: sides.map((x) => probability + x / 4) };
      const width = range.high - range.median;
      return {
        ...question,
        ranges: sides.map((x) => spread(range.median + (x * width) / 2, width)),
      };
    },
    lean(x, scenarios) {
      const weights =
        scenarios === 2 ? [0.5 - x / 2, 0.5 + x / 2] : [0.4 - x / 2, 0.4 + x / 2, 0.2];
      return { kind: "weights", weights };
    },
    own: (x) => [
      onQuestion("conditional", "capital", { given: { scenario: 1 }, probability: 0.85 + x / 5 }),
    ],
    proposal: {
      kind: "scenario",
      name: "Stalemate",
      parent: 0,
      weight: 0.15,
      indicators: [{ index: at("port"), probability: 0.8 }],
    },
  },
  factors: {
    latent: { kind: "factors", factors: [{ name: "War" }, { name: "Aid" }], correlations: [0.3] },
    form: ({ loading, ...question }) => ({
      ...question,
      loadings: at(question.title) % 2 ? [0, loading] : [loading, 0],
    }),
    lean: (x) => drag(x, 1 - x * x, { factor: x > 0 ? 0 : 1, holdOthers: x < 0 }),
    own: (x) => [
      { kind: "cloud", means: [x, -x / 2], sds: [0.95, 1.05], correlations: [0.3 + x / 2] },
      onQuestion("conditional", "capital", { given: { from: 0 }, probability: 0.85 + x / 5 }),
    ],
  },
};

const everyMove = (family, x, scenarios) => [
  family.lean(x, scenarios),
  news("capital", 0.7 + x / 3),
  onQuestion("news", "number", { range: spread(30 + 20 * x, 13) }),
  onQuestion("price", "coup", { probability: 0.2 - x / 4 }),
  onQuestion("price", "date", { range: spread(year(2032) + x * 4e10, 5e10) }),
  {
    kind: "state",
    indicators: [
      { index: at("port"), probability: 0.55 + x / 3 },
      { index: at("level"), range: spread(1 + x, 0.8) },
    ],
  },
  ...family.own(x),
];

const server = await startServer({ grant: GRANT, grace: 365 * 86_400 });
const names = ["Maker", "Ada", "Bo", "Cy", "Di"];
const [Maker, Ada, Bo, Cy, Di] = await Promise.all(names.map((one) => server.signUp(one)));
const traders = [Ada, Bo, Cy];
let turn = 0;

async function betInTurn(market, moves) {
  for (const move of moves) await traders[turn++ % 3].post(`${market.path}/bets`, { move });
}
const sell = (trader, market, fraction) =>
  trader.post(`${market.path}/sell`, { fraction, minCash: -GRANT });
const act = (market, title, action, body) =>
  Maker.post(`/v1/questions/${market.indicators[at(title)].questionId}/${action}`, body);

async function open(title, indicators, more) {
  const market = await Maker.post("/v1/markets", { title, liquidity: 10, indicators, ...more });
  return { ...market, path: `/v1/markets/${market.id}` };
}

async function restart(grace, env) {
  Object.assign(server, { env, flags: ["--grace", grace, "--no-rate-limit"] });
  await server.restart();
}

const cup = { title: "Cup", mode: "points", private: false, cap: 500, endsAt: year(9000) };
const tournament = await Maker.post("/v1/tournaments", cup);
for (const member of [...traders, Di]) {
  await member.post("/v1/memberships", { invitation: tournament.invitation });
}

const markets = {};
for (const [title, family] of Object.entries({ ...FAMILIES, points: FAMILIES.probit })) {
  const terms = { latent: family.latent, tournamentId: title === "points" ? tournament.id : null };
  const indicators = QUESTIONS.map((question) => family.form(question));
  markets[title] = { ...(await open(title, indicators, terms)), family, scenarios: 2 };
}
const inEachMarket = async (work) => {
  for (const market of Object.values(markets)) await work(market, market.family);
};

// While every question is open.
await inEachMarket(async (market, family) => {
  await Di.post(`${market.path}/bets`, { move: family.lean(0.2, 2) });
  await betInTurn(market, everyMove(family, 0.3, 2));
  const doomed = ["closed", "provisional", "corrected", "final", "void"];
  await betInTurn(
    market,
    doomed.map((title, i) => news(title, i % 2 ? 0.7 : 0.3)),
  );
  await sell(Ada, market, 0.5);
  if (family.proposal) {
    await betInTurn(market, [family.proposal]);
    market.scenarios = 3;
  }
  await Maker.post(`${market.path}/liquidity`, { liquidity: 5 });
  const added = family.form(ADDED, market.scenarios);
  const proposal = await Bo.post(`${market.path}/proposals`, added);
  await Maker.post(`${market.path}/indicators`, { proposalId: proposal.id });
  await Cy.post(`${market.path}/proposals`, { ...added, title: "still proposed" });
  await betInTurn(market, [news("added", 0.45)]);
  await act(market, "closed", "close");
  await betInTurn(market, [family.lean(-0.2, market.scenarios)]);
});

// An ordinary market of one question, and one whose questions all belong to other markets.
const lone = await open("lone", [{ title: "lone", probability: 0.4 }]);
await betInTurn(
  lone,
  [0.6, 0.3, 0.7].map((probability) => ({ kind: "news", index: 0, probability })),
);
await sell(Bo, lone, 0.25);
const borrowed = await open(
  "borrowed",
  ["capital", "port", "coup", "provisional"].map((title) => ({
    ...QUESTIONS[at(title)],
    title: null,
    questionId: markets.probit.indicators[at(title)].questionId,
  })),
);
await betInTurn(borrowed, [drag(0.4, 0.9), news("port", 0.4), drag(-0.1, 1.1)]);

await restart(0);
await inEachMarket(async (market, family) => {
  await act(market, "final", "resolve", { outcome: "YES" });
  await act(market, "void", "resolve", { outcome: "NA" });
  await betInTurn(market, [family.lean(0.35, market.scenarios), news("corrected", 0.5)]);
  await act(market, "provisional", "close");
});

// No grace period is longer than a year, so these answers are given by a clock that is a century
// ahead. They are then still provisional whenever the file is opened. The program hangs at
// its start under libfaketime.
const LD_PRELOAD = join(scratchFolder(), "century.so");
execFileSync("cc", ["-shared", "-fPIC", "-o", LD_PRELOAD, "-x", "c", "-"], {
  input: `
    #include <sys/syscall.h>
    #include <time.h>
    #include <unistd.h>
    int clock_gettime(clockid_t clock, struct timespec* time) {
      const int status = syscall(SYS_clock_gettime, clock, time);
      if (clock == CLOCK_REALTIME) time->tv_sec += 36525L * 86400;
      return status;
    }`,
});
async function answerProvisionally(outcomes) {
  await restart(86_400, { LD_PRELOAD });
  await inEachMarket(async (market) => {
    for (const [title, outcome] of Object.entries(outcomes)) {
      await act(market, title, "resolve", { outcome });
    }
  });
  await restart(86_400);
}
await answerProvisionally({ provisional: "YES", corrected: "YES" });
await inEachMarket((market, family) =>
  betInTurn(market, [family.lean(0.1, market.scenarios), news("port", 0.7)]),
);
await answerProvisionally({ corrected: "NO" });
await betInTurn(borrowed, [drag(0.2, 0.8)]);

// Every move again, with orders that they fill in part, and one that nothing reaches.
await inEachMarket(async (market, family) => {
  const order = (terms) => Di.post(`${market.path}/orders`, { budget: 20, ...terms });
  const { questionId, probability } = (await Di.get(market.path)).indicators[at("capital")];
  await order({ questionId, when: "below", threshold: probability - 0.02 });
  await order({ questionId, when: "above", threshold: 0.99 });
  if (family.latent.link) await order({ when: "below", threshold: -0.25 });
  await betInTurn(market, everyMove(family, -0.3, market.scenarios));
  await sell(Bo, market, 0.3);
});

// The stateless routes: one account's bets, before and after a question closes, and a sale.
async function keepElsewhere(family) {
  const calc = (route, body) => server.anonymous.post(`/v1/calc/${route}`, body);
  const questions = QUESTIONS.slice(0, at("corrected"));
  const liquidity = 10;
  const records = [];
  let { state } = await calc("state", {
    latent: family.latent,
    indicators: questions.map((question) => family.form(question)),
  });
  async function trade(route, body) {
    const kept = await calc(route, { state, liquidity, ...body });
    state = kept.state;
    records.push(kept.record);
  }
  for (const move of everyMove(family, 0.3, 2).slice(0, 4)) await trade("quote", { move });
  await trade("sell", { records, fraction: 0.5, minCash: -GRANT });
  const changes = [
    { index: at("closed"), status: "closed" },
    { index: at("provisional"), status: "provisional", outcome: "YES" },
  ];
  ({ state } = await calc("state", { state, changes }));
  await trade("quote", { move: family.lean(-0.2, 2) });
  const payouts = [];
  for (const answers of Object.values(ANSWER_SETS)) {
    const outcomes = questions.map(({ title }) => answers[title]);
    payouts.push({ outcomes, ...(await calc("payout", { records, outcomes })) });
  }
  const belief = beliefIn(await calc("state", { state, detail: "full" }));
  return { state, liquidity, records, belief, payouts };
}
const tokens = await readEach(FAMILIES, keepElsewhere);

// The payouts that the final answers started must be over, or they would go on in the test.
const balances = async () =>
  String(await Promise.all([...traders, Di].map((one) => one.balance())));
await eventually(async () => (await balances()) === (await sleep(6000).then(balances)));
await server.stop();

const backup = join(scratchFolder(), "backup.db");
execFileSync(program, ["backup", "--db", server.db, backup]);
const file = new URL(`${name}.db.gz`, import.meta.url);
writeFileSync(file, gzipSync(readFileSync(backup), { level: 9 }));

async function askStored(ask) {
  const copy = await serveStored(file, names);
  return ask(copy).finally(() => copy.stop());
}
const paths = await readEach({ ...markets, lone, borrowed }, ({ path }) => path);
const record = {
  grant: GRANT,
  paths,
  shown: await askStored((copy) => shown(copy, paths)),
  endings: await readEach(ANSWER_SETS, async (answers) => ({
    answers,
    paid: await askStored((copy) => settle(copy, paths, answers)),
  })),
  tokens,
};
writeFileSync(new URL(`${name}.json`, import.meta.url), `${JSON.stringify(record)}\n`);
