#pragma once

#include <cstddef>

#include "engine/exchange/command_context.h"

namespace lavex {

// Meets deadlines that have passed, but only a few milliseconds' worth, since all other writes wait
// meanwhile. Each call returns false if it had to leave one unmet, for a later transaction.
class Deadlines {
 public:
  explicit Deadlines(const CommandContext& context)
      : context_(context), counted_(context.books.journal.size()) {}

  // Each does nothing, and returns true, for an id that is unknown or not due.
  bool meetQuestion(Id id);
  bool meetOrder(Id id);
  bool meetTournament(Id id);
  // Those of its questions, its orders and its tournament.
  bool meetMarket(Id id);
  // Those of what it names, which must be met before it is carried out.
  bool meetFor(const Command& command);

 private:
  bool isDue(Time deadline) const { return deadline != 0 && deadline <= context_.now; }
  bool hasTime();

  const CommandContext& context_;
  // The journal's events up to here are in `work_`.
  std::size_t counted_;
  std::size_t work_ = 0;
};

}  // namespace lavex
