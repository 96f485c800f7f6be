#pragma once

#include <algorithm>
#include <vector>

#include "engine/exchange/records.h"

namespace lavex {

// The one rule of privacy. Every market, question, tournament and event has a visibility:
// kEveryone, or the id of a private tournament. To all but its members and admins it does not
// exist.
//
// CommandContext applies the rule to commands, Queries to reads and the stream's feeds to messages.
class Viewer {
 public:
  // Someone who is not signed in.
  Viewer() = default;
  explicit Viewer(const Account& account)
      : seesAll_(account.admin && !account.suspended),
        tournaments_(account.suspended ? std::vector<Id>() : account.tournaments) {}
  // The exchange's own work, such as payouts and audits.
  static Viewer exchange() { return Viewer(Account{.admin = true}); }

  bool sees(Id visibility) const {
    return visibility == kEveryone || seesAll_ || std::ranges::count(tournaments_, visibility) > 0;
  }
  bool seesAll() const { return seesAll_; }
  // Those whose private things it sees.
  const std::vector<Id>& tournaments() const { return tournaments_; }
  void join(Id tournament) { tournaments_.push_back(tournament); }

 private:
  bool seesAll_ = false;
  std::vector<Id> tournaments_;
};

}  // namespace lavex
