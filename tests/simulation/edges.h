#pragma once

#include <map>
#include <set>
#include <utility>

#include "tests/simulation/workload.h"

namespace lavex::simulation {

// Keeps its own count of what may exist in each currency: grants for credits, for a tournament
// one bankroll a member and its markets' deposits, and in both the house's deposits. Points have no
// money at all.
class Edges {
 public:
  // The workload's books have had the event. Throws unless each currency's wallets, pots and
  // reserves add up to that count, so that nothing can have come from another or gone to one.
  void notice(Workload& workload, const Event& event);

 private:
  void count(Books& books, const Event& event);

  std::map<Id, Money> issued_{{kCredits, {}}};
  // By tournament and account.
  std::set<std::pair<Id, Id>> joined_;
};

}  // namespace lavex::simulation
