#pragma once

#include <set>
#include <utility>

#include "engine/exchange/books.h"

namespace lavex::simulation {

// Holds trades to the clock, whatever deadlines the exchange has yet to meet.
class Punctuality {
 public:
  // `books` has had the event. Throws if it is a trade on a question that is open past its close
  // time or its tournament's end, or the fill of an order that has expired.
  void notice(Books& books, const Event& event);
  // Whether any question is open past its close time.
  bool isBehindAt(Time now) const { return !closes_.empty() && closes_.begin()->first <= now; }

 private:
  // The open questions that have a close time, earliest first.
  std::set<std::pair<Time, Id>> closes_;
};

}  // namespace lavex::simulation
