#pragma once

#include <map>
#include <vector>

#include "engine/exchange/books.h"

namespace lavex::simulation {

// Throws if that payoff would make the account's payout negative.
void requireCovered(Id account, double paidIn, double payoff);

// Follows one market with every trader's payoff for every outcome, N/A included. It works from
// the states' probabilities alone, so it shares no bound and no tally with the exchange.
class Solvency {
 public:
  // `books` has had the event. Throws if, for an outcome still possible, a payout is negative or
  // the pot does not cover them all, or if a settlement pays anything but what is owed.
  void notice(Books& books, const Event& event);

 private:
  void addIndicators(const Roster& roster);
  std::vector<double> logScores(const State& state) const;
  void checkOutcomes(Books& books, const Market& market) const;
  void checkSettlement(Books& books, const Event& event) const;

  StatePtr state_;
  // The first indicator's answer varies fastest.
  std::vector<Outcome> outcomes_{{}};
  // By outcome. Empty until a trade needs them.
  std::vector<double> scores_;
  std::map<Id, std::vector<double>> payoffs_;
};

}  // namespace lavex::simulation
