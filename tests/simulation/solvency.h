#pragma once

#include <map>
#include <optional>

#include "engine/exchange/books.h"
#include "tests/simulation/claims.h"
#include "tests/simulation/enumerated_market.h"
#include "tests/simulation/funders.h"
#include "tests/simulation/price_log.h"
#include "tests/simulation/tallies.h"

namespace lavex::simulation {

// Follows one market with what every trader is owed in every outcome.
class Solvency {
 public:
  explicit Solvency(Tallies& tallies) : tallies_(tallies) {}

  // `market` has had the event. Throws unless:
  // - a trade is charged what the cost function says, and a trader or a funder is paid what it is
  // owed;
  // - in every outcome still possible no payout is negative, and the pot covers them all;
  // - what the pot then has left covers the most that further trades could win in that outcome.
  void notice(const Market& market, const Event& event);

 private:
  void restate(const Market& market, const Event& event);
  void addRoom(const Market& market, const Event& event);
  void trade(const Market& market, const Event& event, const Traded& trade);
  // Makes a change of Q, checks what was charged for it, and books that in the room.
  template <typename Change>
  void charge(const Traded& trade, Money charged, const Change& change);
  void pay(const Event& event, PayoutReason reason);
  void cancel(const Market& market);
  double settledPayoff(const Claims& claims) const;
  void checkOutcomes(const Market& market);

  Tallies& tallies_;
  EnumeratedMarket market_;
  PriceLog prices_;
  Funders funders_{tallies_};
  Time changedAt_ = 0;
  double liquidity_ = 0;
  // Absent until a market of release 0.1 is upgraded.
  std::optional<double> room_;
  // Each rounds the exchange's room down.
  int deposits_ = 0;
  bool isRefunding_ = false;
  // The two fills of a match count as one event.
  bool isAmidMatch_ = false;
  bool wasSurcharged_ = false;
  // By account.
  std::map<Id, Claims> claims_;
  std::map<Id, Claims> settled_;
};

}  // namespace lavex::simulation
