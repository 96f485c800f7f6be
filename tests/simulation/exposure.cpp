#include "tests/simulation/exposure.h"

#include <utility>

#include "tests/simulation/solvency.h"

namespace lavex::simulation {
namespace {

double payoffOf(const std::vector<Leg>& legs, const Outcome& outcome) {
  double sum = 0;
  for (const Leg& leg : legs) {
    sum += leg.liquidity * (leg.after->logScore(outcome) - leg.before->logScore(outcome));
  }
  return sum;
}

}  // namespace

void Exposure::notice(Books& books, const Event& event) {
  const StatePtr before = std::exchange(state_, books.markets.at(event.market).state);
  if (const auto* trade = event.as<Traded>()) {
    legs_[event.account].push_back({before, state_, trade->liquidity});
  }
  if (!event.is<Traded, PaidOut>() || event.gain() <= Money()) return;
  const Money paidIn = books.holdings.at({event.market, event.account}).paidIn;
  for (const Category start : {kNo, kYes}) {
    Outcome outcome;
    for (const Indicator& indicator : state_->roster()) {
      outcome.push_back(indicator.isFinal() ? indicator.value : start);
    }
    requireCovered(event.account, paidIn.credits(),
                   worstPayoffFrom(std::move(outcome), legs_.at(event.account)));
  }
}

double Exposure::worstPayoffFrom(Outcome outcome, const std::vector<Leg>& legs) const {
  const Roster& roster = state_->roster();
  double worst = payoffOf(legs, outcome);
  for (std::size_t i = 0; i < roster.size(); ++i) {
    if (roster[i].isFinal()) continue;
    const Category first = outcome[i];
    Outcome trial = outcome;
    for (trial[i] = kLeftOut; trial[i] < roster[i].answers.categories(); ++trial[i]) {
      if (trial[i] == first) continue;
      const double payoff = payoffOf(legs, trial);
      if (payoff >= worst) continue;
      worst = payoff;
      outcome[i] = trial[i];
    }
  }
  return worst;
}

}  // namespace lavex::simulation
