// Every page of the app, on the example markets with some history behind them.
import { button, card, dragByMouse, slider } from "./support.js";

const STATES = {
  Ohio: 18,
  Texas: 38,
  Maine: 4,
  Iowa: 6,
  Utah: 6,
  Oregon: 7,
  Nevada: 6,
  Florida: 29,
};

async function trade(server, trader, { conflict, scenarios, defence, dates }) {
  const others = [await server.signUp("north_star"), await server.signUp("quietbot")];
  const bet = (who, market, move, budget) =>
    who.post(`/v1/markets/${market.id}/bets`, { move, budget });
  for (const [turn, mean] of [0.2, 0.1, 0.45, 0.3, -0.1, 0.15, 0.35].entries()) {
    const who = [trader, ...others][turn % 3];
    const sd = 1 - turn * 0.02;
    await bet(who, defence, { kind: "latent", mean, sd });
    await bet(who, conflict, { kind: "latent", mean: -mean, sd });
    await bet(who, dates, { kind: "latent", mean: 2035 - 3 * mean, sd: 4 * sd });
    await bet(who, scenarios, { kind: "weights", weights: [0.2, 0.5 - mean / 4, 0.3 + mean / 4] });
  }
  await bet(others[0], defence, { kind: "news", index: 1, probability: 0.9 }, 20);
  const buy = (who, market, index, answer, amount) =>
    bet(who, market, { kind: "buy", index, answer, amount });
  await buy(trader, defence, 0, "YES", 20);
  await buy(trader, defence, 2, "NO", 35);
  await buy(others[1], defence, 0, "YES", 30);
  await buy(trader, dates, 0, { to: dates.indicators[0].range.median }, 15);
  await trader.post(`/v1/markets/${defence.id}/orders`, {
    questionId: defence.indicators[1].questionId,
    when: "above",
    threshold: 0.95,
    budget: 30,
  });
  await trader.post(`/v1/markets/${defence.id}/orders`, {
    when: "below",
    threshold: -0.2,
    budget: 40,
  });
  return others;
}

async function openElection(creator, [first, second], title, answered) {
  const indicators = Object.entries(STATES).map(([state, weight], index) => ({
    title: `Will the challenger win ${state}?`,
    probability: 0.3 + index * 0.06,
    loading: 0.8,
    weight,
  }));
  const latent = {
    name: "The national mood",
    lowLabel: "Incumbent wave",
    highLabel: "Challenger wave",
  };
  const total = { name: "Electoral votes", threshold: 58 };
  const market = await creator.post("/v1/markets", {
    title,
    subsidy: 200,
    latent,
    total,
    indicators,
  });
  const path = `/v1/markets/${market.id}`;
  await first.post(`${path}/bets`, { move: { kind: "latent", mean: -0.4, sd: 1 } });
  await second.post(`${path}/bets`, { move: { kind: "latent", mean: 0.5, sd: 0.9 } });
  await first.post(`${path}/proposals`, {
    title: "Will turnout top 60%?",
    probability: 0.4,
    loading: 0.3,
  });
  for (const [index, { questionId }] of market.indicators.slice(0, answered).entries()) {
    await creator.post(`/v1/questions/${questionId}/resolve`, {
      outcome: ["YES", { probability: 0.35 }, "NA"][index] ?? "YES",
    });
  }
  return market;
}

async function holdTournament(organiser, members, { title, latent, indicators }) {
  const cup = await organiser.post("/v1/tournaments", {
    title: "The autumn cup",
    description: "Who in the office reads the news best? The winner picks the next team lunch.",
    endsAt: Date.now() + 20 * 86_400_000,
    mode: "points",
  });
  const market = await organiser.post("/v1/markets", {
    title,
    tournamentId: cup.id,
    subsidy: 300,
    latent: { name: latent.name, lowLabel: latent.lowLabel, highLabel: latent.highLabel },
    indicators: indicators.map(({ questionId, probability, distribution, loading }) => ({
      questionId,
      ...(probability === undefined ? { distribution } : { probability }),
      loading,
    })),
  });
  const path = `/v1/markets/${market.id}`;
  for (const member of members)
    await member.post("/v1/memberships", { invitation: cup.invitation });
  const { version } = await organiser.post(`${path}/bets`, {
    move: { kind: "latent", mean: 0.3, sd: 1 },
  });
  const text = "The market is slow on **supply**:\n\n- the railway is open again\n- stocks are up";
  const { id } = await organiser.post(`${path}/comments`, { text, betVersion: version });
  await members[0].post(`${path}/comments`, {
    text: "> stocks are up\n\nOnly in the north.",
    parentId: id,
  });
  return [cup, market];
}

const first = (page, name) => page.getByRole("button", { name }).first();

const quoted = (page) =>
  card(page, "Your bet")
    .getByText(/luck makes|if you are wrong|at worst|lose the/i)
    .waitFor({ state: "attached" });

/** The server needs `--examples` and no grace period. Returns the account to sign in with, and the stops. */
export async function prepareTour(server) {
  const { items } = await server.anonymous.get("/v1/markets");
  const example = (words) =>
    server.anonymous.get(`/v1/markets/${items.find(({ title }) => title.includes(words)).id}`);
  const [conflict, scenarios, defence, dates] = await Promise.all(
    ["turn into war", "war end", "defence go", "AI code"].map(example),
  );
  const account = await server.signUp("forecaster");
  const others = await trade(server, account, { conflict, scenarios, defence, dates });
  const own = await openElection(account, others, "How will the election go?", 3);
  const past = await openElection(
    others[1],
    [others[0], account],
    "How did last year’s election go?",
    8,
  );
  const draft = await account.post("/v1/market-links", { marketIds: [conflict.id, defence.id] });
  const linked = await account.post("/v1/markets", {
    ...draft,
    title: "Will a war go well for Karsia?",
    subsidy: 600,
  });
  await others[0].post(`/v1/markets/${linked.id}/bets`, {
    move: { kind: "cloud", correlations: [-0.35] },
  });
  const [cup, played] = await holdTournament(account, others, defence);
  const at = (market, rest = "") => `/markets/${market.id}${rest}`;
  const opened = (market, index) => at(market, `?question=${market.indicators[index].questionId}`);
  const then = (act) => (page) => act(page).then(() => quoted(page));
  const stops = [
    ["markets", "/"],
    ["drag", at(defence), then((page) => dragByMouse(slider(page, "Where it will end up"), 50))],
    ["yes", opened(conflict, 0), then((page) => first(page, /^Yes: /).click())],
    ["position", at(defence), (page) => button(page, "Sell all").waitFor()],
    ["dates", opened(dates, 0), then((page) => slider(page, "High end").press("PageUp"))],
    ["range", at(dates), then((page) => first(page, /^(Sooner|Lower): /).click())],
    [
      "limit",
      at(defence),
      async (page) => {
        await button(page, "New order").click();
        await page.getByLabel("An order on").selectOption({ index: 1 });
        await page.getByLabel("Highest price").fill("35");
      },
    ],
    ["scenarios", opened(scenarios, 1), then((page) => dragByMouse(slider(page, "Victory"), 50))],
    [
      "proposal",
      at(scenarios),
      then(async (page) => {
        await button(page, "Propose a scenario").click();
        await page
          .getByRole("slider", { name: /^In your scenario/ })
          .first()
          .press("End");
      }),
    ],
    [
      "map",
      opened(linked, 1),
      then((page) => dragByMouse(slider(page, "Where both will end up"), 25, -25)),
    ],
    ["what-if-map", at(linked, "/if?given=War")],
    ["answered", at(own)],
    ["settled", at(past)],
    ["sell", at(dates), (page) => button(page, "Sell all").click()],
    ["what-if", at(conflict, `/if?given=War&suppose=${conflict.indicators[0].questionId}:YES`)],
    ["what-if-scenarios", at(scenarios, "/if")],
    ["insights", at(own, "/insights")],
    ["insights-scenarios", at(scenarios, "/insights")],
    ["history", at(own, "/history")],
    ["history-trades", at(defence, "/history")],
    ["history-scenarios", at(scenarios, "/history")],
    ["manage", at(own, "/manage")],
    ["question", `/questions/${own.indicators[4].questionId}`],
    ["create", "/create", (page) => page.getByText("Expected cost").waitFor()],
    ["portfolio", "/portfolio"],
    ["orders", "/portfolio/orders"],
    ["ledger", "/portfolio/ledger"],
    ["account", "/account"],
    ["leaderboard", "/leaderboard"],
    ["leaderboard-skill", "/leaderboard/skill"],
    ["profile", `/people/${account.id}`],
    ["tournaments", "/tournaments"],
    ["tournament", `/tournaments/${cup.id}`],
    ["tournament-members", `/tournaments/${cup.id}/members`],
    [
      "tournament-market",
      at(played),
      then((page) => dragByMouse(slider(page, "Where it will end up"), 30)),
    ],
    ["comments", at(played, "/comments")],
    ["notifications", "/notifications"],
    ["guide", "/guide"],
    ["not-found", "/nowhere"],
    ["sign-up", "/sign-up"],
  ];
  return { account, stops };
}

export async function visitStop(page, [name, path, act]) {
  // The last stop is for someone who is not signed in.
  if (name === "sign-up") await page.context().clearCookies();
  await page.goto(path);
  await act?.(page);
}
