#include "engine/scoring/worth.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "engine/collateral/netting/unwinding.h"
#include "engine/core/refusal.h"
#include "engine/exchange/pricing.h"
#include "engine/numeric/vector.h"

namespace lavex::scoring {
namespace {

constexpr std::size_t kLegPayoffsMax = 1024;

// Every outcome that agrees with the evidence, unless there are more than `most`.
std::optional<std::vector<Outcome>> outcomesOf(const Roster& roster, std::size_t most) {
  std::vector<Outcome> outcomes(1);
  for (const Indicator& indicator : roster) outcomes[0].push_back(indicator.value);
  for (std::size_t i = 0; i < roster.size(); ++i) {
    if (roster[i].value != kLeftOut || roster[i].isDetermined()) continue;
    if (outcomes.size() * roster[i].answers.categories() > most) return std::nullopt;
    for (Outcome& outcome : std::exchange(outcomes, {})) {
      for (int c = 0; c < roster[i].answers.categories(); ++c) {
        outcome[i] = static_cast<Category>(c);
        outcomes.push_back(outcome);
      }
    }
  }
  return outcomes;
}

// A real sale cannot undo a move's part on a closed question, and counts that at its worst. So
// where outcomes are few, this takes what the scoring rule would pay for the legs' whole payout v:
//
//   -L * log sum_x belief(x) * exp(-v(x) / L)
Money legsValue(const Position& legs, const StatePtr& state, const MarketMaker& maker) {
  const auto awaitsAnswer = [](const Indicator& one) {
    return !one.isOpen() && !one.isDetermined();
  };
  std::optional<std::vector<Outcome>> outcomes;
  if (!legs.trades.empty() && std::ranges::any_of(state->roster(), awaitsAnswer)) {
    outcomes = outcomesOf(state->roster(), kLegPayoffsMax / legs.trades.size());
  }
  if (!outcomes) return quoteSale(legs, state, maker, 1).cash;
  std::vector<double> logs;
  for (const Outcome& outcome : *outcomes) {
    const Money paid = payout(legs.paidIn - legs.earlierLoss, payoff(legs.trades, outcome));
    logs.push_back(state->logScore(outcome) - paid.credits() / maker.liquidity);
  }
  return Money::roundedDown(-maker.liquidity * logSumExp(logs));
}

// Its shares may be negative, and name a question twice.
Money saleValue(Position position, const Market& market) {
  Money cash;
  std::vector<Tilts::Change> sold;
  for (const auto& [shares, cost] : std::exchange(position.shares, {})) {
    const Indicator& indicator = market.state->roster().at(shares.indicator);
    if (indicator.value != kLeftOut || (indicator.price && !indicator.price->empty())) {
      cash += sharePayout(shares, indicator);
      continue;
    }
    Tilts::Change& change = sold.emplace_back(Tilts::Change{shares.indicator});
    for (std::size_t c = 0; c < shares.micros.size(); ++c) {
      change.logs.push_back(-shares.count(c) / market.liquidity);
    }
  }
  try {
    StatePtr state = market.state;
    MarketMaker maker(market.liquidity, market.backing);
    if (!sold.empty()) {
      state = state->withOverlay({state->tilts().plus(sold), state->overlay().axis});
      const Money proceeds =
          Money::roundedDown(market.liquidity * (market.state->logZ() - state->logZ()));
      cash += proceeds;
      maker = maker.charged(-proceeds);
    }
    // Legs that are kept never need more cash.
    return cash + std::max(legsValue(position, state, maker), Money());
  } catch (const Refusal&) {
    // What cannot be sold brings nothing.
    return cash;
  }
}

}  // namespace

Money profitNow(const Market& market, const Holding& holding, const Position& position) {
  return market.refunds ? Money() : saleValue(position, market) - holding.paidIn();
}

std::optional<Appraisal> appraise(const Market& market, const Holding& holding,
                                  const Position& position, Money profit) {
  const Roster& roster = market.state->roster();
  try {
    const Prospects outlook = prospects(position, *market.state);
    Appraisal found{Money::roundedDown(outlook.expected), Money::roundedDown(outlook.worst),
                    Money::roundedDown(outlook.best)};
    found.moves = std::ssize(unsoldBets(position.trades));
    if (std::ranges::all_of(roster,
                            [](const auto& one) { return one.isOpen() || one.isFinal(); })) {
      found.saleCash = profit + holding.paidIn();
      found.isSellable = found.moves > 0 || !position.shares.empty();
    } else {
      // `profit` counts closed questions, which cannot be sold.
      const Sale sale = saleOf(market, position, {});
      found.saleCash = sale.cash;
      found.isSellable = sale.sold > 0 || !sale.shares.empty();
    }
    return found;
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

Money shareValue(const Shares& shares, const Market& market) {
  const State& now = *market.state;
  if (!now.roster().at(shares.indicator).isOpen())
    return Money::roundedDown(meanPayout(shares, now));
  std::vector<double> logs = now.prices(shares.indicator);
  for (std::size_t c = 0; c < logs.size(); ++c) {
    logs[c] = std::log(logs[c]) - shares.count(c) / market.liquidity;
  }
  return Money::roundedDown(std::max(-market.liquidity * logSumExp(logs), 0.0));
}

double logScoreGain(const Market& market, const Holding& holding, const Position& position,
                    const ShareHoldings& matched, Money profit) {
  if (matched.empty() || market.refunds) return profit.credits() / market.liquidity;
  Position unmatched = position;
  Money matchedCost;
  for (ShareHolding opposite : matched) {
    for (std::int64_t& micros : opposite.shares.micros) micros = -micros;
    matchedCost += opposite.cost;
    unmatched.shares.push_back(std::move(opposite));
  }
  return (profitNow(market, holding, unmatched) + matchedCost).credits() / market.liquidity;
}

}  // namespace lavex::scoring
