#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/exchange/events.h"
#include "engine/position/settlement.h"
#include "tests/simulation/outcomes.h"
#include "tests/simulation/tallies.h"

namespace lavex::simulation {

// What each funder of one market, other than its creator, has won in every outcome.
class Funders {
 public:
  explicit Funders(Tallies& tallies) : tallies_(tallies) {}

  void deposit(const Event& event, double addedLiquidity, std::size_t outcomes);
  // A trade has changed log Q so, and was charged this much for each unit of liquidity.
  void trade(const ByOutcome& before, const ByOutcome& after, double unitCharge);
  // The outcomes have changed: `places` is that of EnumeratedMarket::restate.
  void restate(const std::vector<std::size_t>& places, const ByOutcome& before,
               const ByOutcome& after);
  // `market` has had the event. Throws unless the funder gets its deposits plus its share of the
  // later trades, or its part of a pot that holds less than all of those.
  void checkRepayment(const Market& market, const Event& event,
                      const std::vector<Outcome>& outcomes);
  bool areRepaid() const { return funders_.empty(); }

 private:
  struct Funder {
    double liquidity = 0;
    Money deposited;
    ByOutcome gain;
    // The most that it could lose on questions that were added after its deposits.
    ByOutcome cover;
  };

  double dueTo(const Funder& funder, const Market& market, const std::vector<Outcome>& outcomes);

  Tallies& tallies_;
  std::map<Id, Funder> funders_;
  // Each rounds by a millionth.
  int trades_ = 0;
  // The part of what they are due that the pot holds. Set at the first repayment.
  std::optional<double> partPaid_;
};

}  // namespace lavex::simulation
