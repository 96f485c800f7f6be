#include "tests/simulation/old_release.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <variant>

#include "engine/collateral/netting/unwinding.h"
#include "engine/exchange/orders.h"
#include "engine/exchange/rules.h"
#include "engine/exchange/tournaments.h"

namespace lavex::simulation {
namespace {

// Long enough for some answers to be still provisional, and be corrected, after the upgrade.
constexpr std::int64_t kOldGraceMs = 1500;

Money greatestLoss(const Roster& roster, const std::function<double(const Outcome&)>& lossIn) {
  std::vector<Roster> futures{roster};
  if (!roster.front().isFinal()) {
    futures.emplace_back(roster).front() = {roster.front().answers, Status::final};
  }
  double most = -std::numeric_limits<double>::infinity();
  for (const Roster& future : futures) {
    for (const Outcome& outcome : outcomesOf(future)) most = std::max(most, lossIn(outcome));
  }
  return Money::roundedUp(most + 1e-8);
}

Money greatestLoss(const Roster& roster, std::span<const Trade> trades) {
  return greatestLoss(roster, [&](const Outcome& outcome) {
    double loss = 0;
    for (const Trade& trade : trades) loss -= conditionalPayoffs(trade.leg, {&outcome, 1}).front();
    return loss;
  });
}

Money oldDeposit(const State& state, double liquidity) {
  return greatestLoss(state.roster(), [&](const Outcome& outcome) {
    return -liquidity * logConditional(state, outcome);
  });
}

void postDeposit(const CommandContext& context, const Market& market, Money deposit, Fact fact) {
  if (market.listing->cap) deposit = Money();
  context.post(market, {.account = market.listing->funder(),
                        .version = market.version + 1,
                        .amount = -deposit,
                        .fact = std::move(fact)});
}

void changeAsOfOld(const CommandContext& context, const Question& question, Status status,
                   const std::optional<Resolution>& resolution) {
  const Category value = resolution ? categoryOf(question.terms.answers, *resolution) : kLeftOut;
  const auto isFirstIn = [&](Id market) {
    return context.books.markets.at(market).listing->indexOf(question.id) == 0;
  };
  const bool leavesOut = status == Status::final && value == kLeftOut;
  if (question.status == Status::final || (resolution && !resolution->price.empty()) ||
      (leavesOut && !std::ranges::all_of(question.markets, isFirstIn))) {
    return;
  }
  context.post({.account = question.creator,
                .fact = QuestionChanged{question.id, status, resolution,
                                        resolution ? context.now + kOldGraceMs : 0},
                .visibility = question.visibility});
  for (const Id id : question.markets) {
    const Market& market = context.books.markets.at(id);
    const auto index = static_cast<std::uint32_t>(market.listing->indexOf(question.id).value());
    context.post(market, {.version = market.version + 1,
                          .fact = IndicatorChanged{index, status, value, question.id}});
    endOrdersThatCannotFill(context, market);
  }
}

}  // namespace

void OldRelease::execute(const CommandContext& context, const Command& command) {
  std::visit(
      [&]<typename Kind>(const Kind& kind) {
        if constexpr (std::is_same_v<Kind, CreateMarket>) {
          open(context, kind);
        } else if constexpr (std::is_same_v<Kind, AddIndicator>) {
          add(context, kind);
        } else if constexpr (std::is_same_v<Kind, AddLiquidity>) {
          raise(context, kind);
        } else if constexpr (std::is_same_v<Kind, PlaceBet>) {
          bet(context, kind);
        } else if constexpr (std::is_same_v<Kind, Sell>) {
          sell(context, kind);
        } else if constexpr (std::is_same_v<Kind, ResolveQuestion>) {
          changeAsOfOld(context, context.question(kind.question), Status::provisional,
                        kind.resolution);
        } else if constexpr (std::is_same_v<Kind, FinalizeQuestion>) {
          context.requireAdmin("cut a grace period short");
          const Question& question = context.question(kind.question);
          changeAsOfOld(context, question, Status::final, question.resolution);
        } else if constexpr (std::is_same_v<Kind, CloseQuestion> ||
                             std::is_same_v<Kind, WithdrawResolution>) {
          changeAsOfOld(context, context.question(kind.question), Status::closed, std::nullopt);
        } else if constexpr (std::is_same_v<Kind, OpenTournament>) {
          // The clock stands still until the upgrade.
          OpenTournament running = kind;
          running.terms.startsAt = context.now;
          lavex::execute(context, running);
        } else if constexpr (!std::is_same_v<Kind, CancelMarket> &&
                             !std::is_same_v<Kind, EndTournament> &&
                             !std::is_same_v<Kind, RequestFunding>) {
          lavex::execute(context, kind);
        }
      },
      command);
}

void OldRelease::open(const CommandContext& context, const CreateMarket& opening) {
  std::vector<Answers> answers;
  answers.reserve(opening.indicators.size());
  for (const IndicatorDraft& draft : opening.indicators) answers.push_back(draft.terms.answers);
  Price price = priceOpening(opening, answers);
  price.cost = oldDeposit(*price.after, price.liquidity);
  price.backing.reset();
  lavex::execute(context, opening, price);
}

void OldRelease::add(const CommandContext& context, const AddIndicator& addition) {
  const Market& market = context.market(addition.market);
  if (!addition.indicator) return;
  requireUnsettled(market);
  const IndicatorDraft& draft = *addition.indicator;
  const StatePtr after =
      market.state->withIndicator({draft.terms.answers, draft.forecast})->model();
  const Money deposit = greatestLoss(after->roster(), [&](const Outcome& outcome) {
    return market.liquidity *
           (market.state->logProbability(outcome) - after->logProbability(outcome));
  });
  requireDeposit(context, *market.listing, deposit);
  const Id question = context.post({.account = context.actor,
                                    .currency = market.listing->currency,
                                    .fact = QuestionCreated{draft.terms},
                                    .visibility = market.listing->visibility});
  postDeposit(context, market, deposit, IndicatorAdded{{question}, after->pack()});
}

void OldRelease::raise(const CommandContext& context, const AddLiquidity& raise) {
  const Market& market = context.market(raise.market);
  if (raise.fromHouse || !raise.liquidity || context.actor != market.listing->creator) return;
  requireTrading(market);
  const Money deposit = oldDeposit(*market.state, raise.liquidity.value());
  requireDeposit(context, *market.listing, deposit);
  postDeposit(context, market, deposit, LiquidityRaised{market.liquidity + *raise.liquidity});
}

void OldRelease::bet(const CommandContext& context, const PlaceBet& bet) {
  const Market& market = context.market(bet.market);
  if (buysShares(bet.move)) return;
  requireTrading(market);
  const auto [step, after, lands] = market.state->plan(bet.move, 1);
  const Trade alone{{market.state, after, market.liquidity}};
  const Money stake = greatestLoss(after->roster(), {&alone, 1});
  trade(context, market, &bet.move,
        {.after = after, .cost = stake, .step = step, .worstLoss = stake});
}

void OldRelease::sell(const CommandContext& context, const Sell& sale) {
  const Market& market = context.market(sale.market);
  requireUnsettled(market);
  std::vector<Trade> trades = trades_[{market.id, context.actor}];
  const Unwinding undone =
      unwind(unsoldBets(trades), market.state, market.liquidity, sale.fraction);
  if (sale.fraction == 0 || !undone.moved) return;
  Price price{.step = market.state->stepTo(*undone.state), .reach = sale.fraction};
  price.after = market.state->apply(price.step);
  trades.push_back({{market.state, price.after, market.liquidity}});
  price.worstLoss = greatestLoss(market.state->roster(), {&trades.back(), 1});
  price.cost = greatestLoss(market.state->roster(), trades) -
               context.books.holdings.at({market.id, context.actor}).legsPaidIn;
  trade(context, market, nullptr, price);
}

void OldRelease::trade(const CommandContext& context, const Market& market, const Move* move,
                       const Price& price) {
  requireCover(context, market, price.cost, "the stake");
  trades_[{market.id, context.actor}].push_back({{market.state, price.after, market.liquidity},
                                                 price.step,
                                                 price.worstLoss,
                                                 move != nullptr ? 0 : price.reach});
  Event event = tradeEvent(context, market, move, price);
  std::get<Traded>(event.fact).charge.reset();
  context.post(market, std::move(event));
}

}  // namespace lavex::simulation
