#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "engine/exchange/events.h"
#include "tests/simulation/outcomes.h"

namespace lavex::simulation {

// Far below the ledger's millionth.
inline constexpr double kFloatingNoise = 1e-9;
// An amount rounds by a millionth, after a margin for integration error.
inline constexpr double kRoundingMax = 3e-6;

// Throws if that payoff would make the account's payout negative.
void requireCovered(Id account, double paidIn, double payoff);

// What one account is owed in one market, counted from its events alone.
struct Claims {
  // All that it has paid, less all that it has taken out, and the part of that for its legs.
  Money paidIn;
  Money legsPaidIn;
  // What its legs pay, less their charges.
  ByOutcome legs;
  // Those of release 0.1.
  std::vector<Leg> conditionalLegs;
  // By question and answer, in millionths.
  std::map<std::size_t, std::vector<std::int64_t>> shares;
  // Shares that were paid at a price, and what they got. The pot covers the legs' mean payoff only
  // because it would have covered these too for each real answer, so they stay in the count.
  std::map<std::size_t, std::vector<std::int64_t>> pricedShares;
  Money paidAtPrices;

  // Books a trade's cash and shares. Throws if it sells shares that are not held, or pays out
  // anything but the complete sets that it makes.
  void book(const Event& event, const Traded& trade);
  // Throws unless `paid` is exactly what the shares of the final questions are due.
  void collectShares(const Roster& roster, Money paid);

  double owedIn(std::size_t place, const Outcome& outcome) const;
};

}  // namespace lavex::simulation
