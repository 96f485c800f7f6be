#pragma once

#include <algorithm>
#include <vector>

#include "engine/exchange/records.h"

namespace lavex {

// The one rule of privacy. Every market, question, tournament and event has a circle, which is
// everyone or one private tournament. To a viewer outside that circle it does not exist.
//
// CommandContext applies the rule to commands, Queries to reads and the stream's feeds to messages.
class Viewer {
 public:
  // Someone who is not signed in.
  Viewer() = default;
  explicit Viewer(const Account& account)
      : seesAll_(account.admin && !account.suspended),
        circles_(account.suspended ? std::vector<Id>() : account.tournaments) {}
  // The exchange's own work, such as payouts and audits.
  static Viewer exchange() { return Viewer(Account{.admin = true}); }

  bool sees(Id circle) const {
    return circle == kEveryone || seesAll_ || std::ranges::count(circles_, circle) > 0;
  }
  bool seesAll() const { return seesAll_; }
  // Besides everyone's.
  const std::vector<Id>& circles() const { return circles_; }
  void join(Id circle) { circles_.push_back(circle); }

 private:
  bool seesAll_ = false;
  std::vector<Id> circles_;
};

}  // namespace lavex
