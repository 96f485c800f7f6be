#include "tests/simulation/solvency.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace lavex::simulation {
namespace {

// Far below the ledger's millionth.
constexpr double kFloatingNoise = 1e-9;
// A payout rounds down to a millionth, after a margin for integration error.
constexpr double kRoundingMax = 3e-6;

bool isPossible(const Outcome& outcome, const Roster& roster) {
  return std::ranges::equal(outcome, roster, [](Category category, const Indicator& indicator) {
    return !indicator.isFinal() || category == indicator.value;
  });
}

}  // namespace

void requireCovered(Id account, double paidIn, double payoff) {
  if (paidIn + payoff >= -kFloatingNoise) return;
  throw std::runtime_error(
      fmt::format("account {} paid in {} and can lose {}", account, paidIn, -payoff));
}

void Solvency::notice(Books& books, const Event& event) {
  const Market& market = books.markets.at(event.market);
  if (const auto* trade = event.as<Traded>()) {
    const std::vector<double> before = scores_.empty() ? logScores(*state_) : scores_;
    scores_ = logScores(*market.state);
    std::vector<double>& payoffs = payoffs_[event.account];
    payoffs.resize(outcomes_.size());
    for (std::size_t x = 0; x < outcomes_.size(); ++x)
      payoffs[x] += trade->liquidity * (scores_[x] - before[x]);
  } else if (event.version != 0) {
    addIndicators(market.state->roster());
    scores_.clear();
  }
  state_ = market.state;
  if (const auto* paid = event.as<PaidOut>();
      paid != nullptr && paid->reason == PayoutReason::settlement) {
    checkSettlement(books, event);
    payoffs_.erase(event.account);
  }
  if (event.is<MarketSettled>() && (!payoffs_.empty() || market.pot != Money())) {
    throw std::runtime_error("a market settled with a trader unpaid or money left");
  }
  checkOutcomes(books, market);
}

void Solvency::addIndicators(const Roster& roster) {
  for (std::size_t i = outcomes_.front().size(); i < roster.size(); ++i) {
    std::vector<Outcome> longer;
    for (int category = kLeftOut; category < roster[i].answers.categories(); ++category) {
      for (const Outcome& outcome : outcomes_)
        longer.emplace_back(outcome).push_back(static_cast<Category>(category));
    }
    // An indicator does not count for the bets made before it.
    for (auto& [account, payoffs] : payoffs_) {
      payoffs.resize(longer.size());
      for (std::size_t x = outcomes_.size(); x < longer.size(); ++x)
        payoffs[x] = payoffs[x - outcomes_.size()];
    }
    outcomes_ = std::move(longer);
  }
}

// log P(x_open | x_closed). Leaving the open indicators out gives another of the outcomes.
std::vector<double> Solvency::logScores(const State& state) const {
  const Roster& roster = state.roster();
  std::vector<double> joint(outcomes_.size());
  std::vector<double> scores(outcomes_.size());
  for (std::size_t x = 0; x < outcomes_.size(); ++x) {
    if (!isPossible(outcomes_[x], roster)) continue;
    joint[x] = state.logProbability(outcomes_[x]);
    std::size_t closedOnly = x;
    std::size_t stride = 1;
    for (std::size_t i = 0; i < roster.size(); stride *= roster[i++].answers.categories() + 1) {
      if (roster[i].isOpen()) closedOnly -= stride * (outcomes_[x][i] - kLeftOut);
    }
    scores[x] = joint[x] - joint[closedOnly];
  }
  return scores;
}

void Solvency::checkOutcomes(Books& books, const Market& market) const {
  std::vector<std::size_t> possible;
  for (std::size_t x = 0; x < outcomes_.size(); ++x) {
    if (isPossible(outcomes_[x], market.state->roster())) possible.push_back(x);
  }
  std::vector<double> owed(outcomes_.size());
  for (const auto& [account, payoffs] : payoffs_) {
    const double paidIn = books.holdings.at({market.id, account}).paidIn.credits();
    if (market.listing->cap && paidIn > market.listing->cap->credits()) {
      throw std::runtime_error(
          fmt::format("account {} can lose {}, past the cap", account, paidIn));
    }
    for (const std::size_t x : possible) {
      if (!market.listing->cap) owed[x] += paidIn + payoffs[x];
      requireCovered(account, paidIn, payoffs[x]);
    }
  }
  const double most = std::ranges::max(owed);
  if (!(most <= market.pot.credits() + kFloatingNoise)) {
    throw std::runtime_error(
        fmt::format("the pot holds {} and can owe {}", market.pot.text(), most));
  }
}

void Solvency::checkSettlement(Books& books, const Event& event) const {
  const auto real = std::ranges::find_if(
      outcomes_, [&](const Outcome& x) { return isPossible(x, state_->roster()); });
  const double payoff = payoffs_.at(event.account)[real - outcomes_.begin()];
  const double profit = -books.holdings.at({event.market, event.account}).paidIn.credits();
  if (profit <= payoff + kFloatingNoise && profit >= payoff - kRoundingMax) return;
  throw std::runtime_error(
      fmt::format("account {} gained {} and was owed {}", event.account, profit, payoff));
}

}  // namespace lavex::simulation
