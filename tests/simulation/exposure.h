#pragma once

#include <map>
#include <vector>

#include "engine/exchange/books.h"

namespace lavex::simulation {

// Follows one market that has too many outcomes for Solvency. Whenever legs are netted, it
// searches for their worst outcome, one answer at a time and with none of the exchange's bounds.
class Exposure {
 public:
  // `books` has had the event. Throws if it finds that a holder can lose more than they paid in.
  void notice(Books& books, const Event& event);

 private:
  double worstPayoffFrom(Outcome outcome, const std::vector<Leg>& legs) const;

  StatePtr state_;
  // By account.
  std::map<Id, std::vector<Leg>> legs_;
  std::map<Id, Money> charges_;
};

}  // namespace lavex::simulation
