#pragma once

#include <optional>

#include "engine/exchange/books.h"

namespace lavex::simulation {

// Holds orders that trade with each other to their limits.
class Matches {
 public:
  // `books` has had the event. Throws unless each match is two fills in a row, each within its
  // order's price, that pay exactly for the complete sets that they share out.
  void notice(Books& books, const Event& event);

 private:
  // The fill that awaits its other half.
  std::optional<Traded> first_;
};

}  // namespace lavex::simulation
