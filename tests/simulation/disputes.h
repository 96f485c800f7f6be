#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "engine/exchange/books.h"
#include "tests/simulation/tallies.h"

namespace lavex::simulation {

// The simulated exchange's Rules::disputeHoldMs.
inline constexpr std::int64_t kDisputeHoldMs = 400;

// Keeps its own account of when each provisional answer may become final.
class Disputes {
 public:
  explicit Disputes(Tallies& tallies) : tallies_(tallies) {}

  // `books` has had the event. Throws if it is a dispute or a ruling by the wrong account or at the
  // wrong time, or if it makes an answer final, or pays on it, too early.
  void notice(Books& books, const Event& event);

 private:
  struct Answer {
    Resolution resolution;
    Time graceEnd = 0;
    std::set<Id> disputers;
    bool isHeld = false;

    Time deadline() const { return graceEnd + (isHeld ? kDisputeHoldMs : 0); }
  };

  void noticeChange(const Event& event, const QuestionChanged& change);
  void noticeDispute(Books& books, const Event& event, const Question& question);
  void noticeRuling(Books& books, const Event& event, const Question& question);
  void noticePayment(const Event& event, const Market& market);

  Tallies& tallies_;
  // By question.
  std::map<Id, Answer> provisional_;
};

}  // namespace lavex::simulation
