#include "tests/simulation/exposure.h"

#include <utility>

#include "tests/simulation/claims.h"

namespace lavex::simulation {
namespace {

double payoffOf(const std::vector<Leg>& legs, const Outcome& outcome) {
  double sum = 0;
  for (const Leg& leg : legs) {
    sum +=
        leg.liquidity * (leg.after->logProbability(outcome) - leg.before->logProbability(outcome));
  }
  return sum;
}

}  // namespace

void Exposure::notice(Books& books, const Event& event) {
  const StatePtr before = std::exchange(state_, books.markets.at(event.market).state);
  if (const auto* trade = event.as<Traded>(); trade != nullptr && !trade->isOnlyShares) {
    legs_[event.account].push_back({before, state_, trade->liquidity});
    charges_[event.account] += trade->charge.value();
  }
  if (!event.is<Traded, PaidOut>() || !legs_.contains(event.account)) return;
  const Holding& holding = books.holdings.at({event.market, event.account});
  const Money paidIn = holding.legsPaidIn - charges_[event.account];
  if (holding.lastNetting != event.seq || holding.settled) return;
  for (const Category start : {kNo, kYes}) {
    Outcome outcome;
    for (const Indicator& indicator : state_->roster()) {
      outcome.push_back(indicator.isDetermined() ? indicator.value : start);
    }
    requireCovered(event.account, paidIn.credits(),
                   worstPayoffFrom(std::move(outcome), legs_.at(event.account)));
  }
}

double Exposure::worstPayoffFrom(Outcome outcome, const std::vector<Leg>& legs) const {
  const Roster& roster = state_->roster();
  double worst = payoffOf(legs, outcome);
  for (std::size_t i = 0; i < roster.size(); ++i) {
    if (roster[i].isDetermined()) continue;
    const Category first = outcome[i];
    Outcome trial = outcome;
    for (trial[i] = 0; trial[i] < roster[i].answers.categories(); ++trial[i]) {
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
